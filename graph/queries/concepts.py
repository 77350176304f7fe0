"""From a user's words to the concept that they name, and its narrower ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from causemine.graph.concepts.lookup import find_concepts
from causemine.graph.concepts.wordings import normalise
from causemine.graph.errors import GraphError
from causemine.graph.queries.search import SUGGESTIONS, checked, quoted, suggest
from causemine.graph.queries.tables import Tables
from causemine.graph.sql import sql_list, sql_text

_HOW = (
    "(?:(?:single|repeated|chronic|acute|long term|short term|prolonged|heavy|high|higher|highest|large|excessive|"
    "regular|frequent|daily|oral|intravenous|intraperitoneal|subcutaneous|iv|ip|systemic|prenatal|occupational) )*"
)
_TAKING = "use|administration|injection|infusion|ingestion|inhalation|intake|consumption|overdose"


class UnknownConceptError(GraphError):
    """No concept has the name. `suggestions` holds near ones, and `denied` what denials alone call it."""

    def __init__(self, words: str, suggestions: list[str], denial: tuple[str, str, str] | None) -> None:
        remedy = f"did you mean {quoted(suggestions)}?" if suggestions else "look for others with `causemine search`"
        only = f", only denials (see `causemine evidence` for {quoted([*denial[1:]])})" if denial else ""
        super().__init__(f"the run has no concept {words!r}{only}: {remedy}")
        self.suggestions, self.denied = suggestions, denial[0] if denial else None


@dataclass(frozen=True, slots=True)
class Family:
    """A concept, and the table of it and its narrower concepts if it has any."""

    concept: str
    members: str | None = None
    exact: bool = True  # narrower concepts were not asked for

    def holds(self, column: str) -> str:
        return f"{column} IN (FROM {self.members})" if self.members else f"{column} = {sql_text(self.concept)}"


def resolve(tables: Tables, words: str) -> str:
    meanings = _plain_meaning(tables, checked(words)) or find_concepts(tables.database, checked(words))
    if not meanings:
        raise UnknownConceptError(words, suggest(tables, words), _denial(tables, checked(words)))
    if len(meanings) > 1:
        others = quoted(meanings[1 : 1 + SUGGESTIONS])
        tables.notes.remarks.append(f"{words!r} is taken to mean {meanings[0]!r}. It also stands for {others}.")
    tables.notes.concepts.append(meanings[0])
    return meanings[0]


def _denial(tables: Tables, words: str) -> tuple[str, str, str] | None:
    """What is only ever denied is no node. This finds its concept, by name or by wording, and one of its pairs."""
    names = sql_list([normalise(words), words.strip().lower()])
    rows = tables.rows(f"""
        SELECT CASE WHEN cause_concept IN {names} OR lower(cause) IN {names} THEN cause_concept
                    WHEN effect_concept IN {names} OR lower(effect_wording) IN {names} THEN effect_concept
               END AS named, cause_concept, effect_concept
        FROM claims WHERE status = 'denied' AND named IS NOT NULL ORDER BY ALL LIMIT 1
    """)
    return rows[0] if rows else None


def _plain_meaning(tables: Tables, words: str) -> list[str]:
    """The concept of this very name, unless it may be an acronym. That spares reading every concept's aliases."""
    concept = normalise(words)
    if " " not in concept and concept not in (words, words[0].lower() + words[1:]):
        return []
    labels = tables.rows(f"SELECT label FROM concepts WHERE concept = {sql_text(concept)}")
    return [concept for (label,) in labels if " " in concept or label[1:].islower()]


def families_named(tables: Tables, named: Sequence[str], *, narrower: bool) -> list[Family]:
    return families_of(tables, [resolve(tables, words) for words in named], narrower=narrower)


def families_of(tables: Tables, concepts: Sequence[str], *, narrower: bool) -> list[Family]:
    if not (narrower and concepts):
        return [Family(concept) for concept in concepts]
    # Unless an alias joins them, a narrower concept has all the words of its broader one, so few links matter.
    has_words = " OR ".join(
        " AND ".join(f"contains(concept, {sql_text(word)})" for word in concept.split(" ")) for concept in concepts
    )
    candidates = "true" if tables.run.has_aliases else has_words
    links = tables.keep(f"SELECT concept, unnest(broader) AS parent FROM concepts WHERE {candidates}")
    families = []
    for concept in concepts:
        members = tables.keep(f"""
            WITH RECURSIVE family(concept) AS (
                SELECT {sql_text(concept)}
                UNION SELECT links.concept FROM {links} AS links JOIN family ON parent = family.concept
            ) FROM family
        """)
        families.append(Family(concept, members if tables.count(members) > 1 else None, exact=False))
    return families


def with_exposures(tables: Tables, family: Family) -> Family:
    """As a cause, "chronic cocaine use" is a case of "cocaine". As an effect it is not, so no broader link says so."""
    name = re.escape(family.concept).replace("\\ ", " ")
    before = f"(?:{_TAKING}|dose) of|(?:treatment|pretreatment|therapy) with|exposure to"
    pattern = f"{_HOW}(?:(?:{before}) {name}|{name} (?:{_TAKING}|exposure))"
    members = tables.keep(f"""
        SELECT concept FROM concepts
        WHERE contains(concept, {sql_text(family.concept)}) AND regexp_full_match(concept, {sql_text(pattern)})
        UNION {f"FROM {family.members}" if family.members else f"SELECT {sql_text(family.concept)}"}
    """)
    return Family(family.concept, members if tables.count(members) > 1 else None, exact=False)
