"""From a user's words to the concept that they name, and its narrower ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from causemine.graph.concepts.lookup import find_concepts
from causemine.graph.concepts.wordings import normalise
from causemine.graph.database import sql_text
from causemine.graph.errors import GraphError
from causemine.graph.queries.search import SUGGESTIONS, checked, quoted, suggest
from causemine.graph.queries.tables import Tables


class UnknownConceptError(GraphError):
    """No concept has the name. `suggestions` holds near ones."""

    def __init__(self, words: str, suggestions: list[str]) -> None:
        remedy = f"did you mean {quoted(suggestions)}?" if suggestions else "look for others with `causemine search`"
        super().__init__(f"the run has no concept {words!r}: {remedy}")
        self.words, self.suggestions = words, suggestions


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
        raise UnknownConceptError(words, suggest(tables, words))
    if len(meanings) > 1:
        others = quoted(meanings[1 : 1 + SUGGESTIONS])
        tables.notes.remarks.append(f"{words!r} is taken to mean {meanings[0]!r}. It also stands for {others}.")
    tables.notes.concepts.append(meanings[0])
    return meanings[0]


def _plain_meaning(tables: Tables, words: str) -> list[str]:
    """The concept of this very name, unless it may be an acronym. That spares reading every concept's aliases."""
    concept = normalise(words)
    if " " not in concept and concept not in (words, words[0].lower() + words[1:]):
        return []
    labels = tables.rows(f"SELECT label FROM concepts WHERE concept = {sql_text(concept)}")
    return [concept for (label,) in labels if " " in concept or label[1:].islower()]


def families_of(tables: Tables, concepts: Sequence[str], *, narrower: bool) -> list[Family]:
    if not (narrower and concepts):
        return [Family(concept) for concept in concepts]
    # A narrower concept has all the words of its broader one, so few links need to be followed.
    has_words = " OR ".join(
        " AND ".join(f"contains(concept, {sql_text(word)})" for word in concept.split(" ")) for concept in concepts
    )
    links = tables.keep(f"SELECT concept, unnest(broader) AS parent FROM concepts WHERE {has_words}")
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
