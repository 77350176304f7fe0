"""From a user's words to concepts: the one they name, its narrower ones, and others like it."""

from dataclasses import dataclass

import pyarrow as pa

from causemine.graph.concepts.lookup import find_concepts
from causemine.graph.concepts.wordings import normalise
from causemine.graph.database import sql_text
from causemine.graph.errors import GraphError
from causemine.graph.queries.tables import Tables, sql_limit

SUGGESTIONS = 5
MIN_LIKENESS = 0.86
MAX_WORDS_LENGTH = 10_000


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

    def holds(self, column: str) -> str:
        return f"{column} IN (FROM {self.members})" if self.members else f"{column} = {sql_text(self.concept)}"


def quoted(concepts: list[str]) -> str:
    return ", ".join(map(repr, concepts))


def checked(words: str) -> str:
    if not words.strip():
        raise GraphError("the concept is empty: give a word or a phrase")
    if len(words) > MAX_WORDS_LENGTH:
        raise GraphError(f"a concept of {len(words):,} characters is too long: give at most {MAX_WORDS_LENGTH:,}")
    # A terminal's undecodable bytes arrive as lone surrogates, which SQL cannot hold.
    return words.encode(errors="replace").decode().replace("\0", " ")


def resolve(tables: Tables, words: str) -> str:
    meanings = find_concepts(tables.database, checked(words))
    if not meanings:
        raise UnknownConceptError(words, suggest(tables, words))
    if len(meanings) > 1:
        others = quoted(meanings[1 : 1 + SUGGESTIONS])
        tables.notes.remarks.append(f"{words!r} is taken to mean {meanings[0]!r}. It also stands for {others}.")
    tables.notes.concepts.append(meanings[0])
    return meanings[0]


def family_of(tables: Tables, concept: str, *, narrower: bool) -> Family:
    if not narrower:
        return Family(concept)
    members = tables.keep(f"""
        WITH RECURSIVE links AS MATERIALIZED (SELECT concept, unnest(broader) AS parent FROM concepts),
        family(concept) AS (
            SELECT {sql_text(concept)}
            UNION SELECT links.concept FROM links JOIN family ON parent = family.concept
        ) FROM family
    """)
    return Family(concept, members if tables.count(members) > 1 else None)


def degrees_sql(edges: str) -> str:
    """A query for the columns concept, mentions, in_degree and out_degree, over the given edges only."""
    return f"""
        SELECT concept, sum(mentions)::BIGINT AS mentions, count_if(incoming)::BIGINT AS in_degree,
               count_if(NOT incoming)::BIGINT AS out_degree
        FROM (SELECT unnest([cause, effect]) AS concept, unnest([false, true]) AS incoming, mentions FROM {edges})
        GROUP BY concept
    """


def search(tables: Tables, words: str, limit: int | None) -> pa.Table:
    words = checked(words)
    named = "[" + ", ".join(map(sql_text, find_concepts(tables.database, words))) + "]::VARCHAR[]"
    found = tables.keep(f"""
        SELECT concept, mentions, in_degree, out_degree FROM concepts
        WHERE list_contains({named}, concept) OR {_starts_words(words)}
    """)
    if tables.filtered:
        family = Family("", f"(SELECT concept FROM {found})")
        edges = tables.edges(f"{family.holds('cause')} OR {family.holds('effect')}")
        found = tables.keep(f"FROM ({degrees_sql(edges)}) WHERE {family.holds('concept')}")
    tables.notes.total = tables.count(found)
    if not tables.notes.total and not tables.filtered and (near := suggest(tables, words)):
        tables.notes.remarks.append(f"Did you mean {quoted(near)}?")
    order = f"ORDER BY list_position({named}, concept) NULLS LAST, mentions DESC, length(concept), concept"
    best = tables.keep(f"FROM {found} {order} {sql_limit(limit)}")
    return tables.answer(f"""
        FROM (SELECT concepts.* REPLACE (best.mentions AS mentions, best.in_degree AS in_degree,
                                         best.out_degree AS out_degree)
              FROM concepts JOIN {best} AS best USING (concept)) {order}
    """)


def suggest(tables: Tables, words: str) -> list[str]:
    """Concepts that hold the words or are spelt nearly so, then those that are a part of them."""
    words = checked(words)
    wanted = sql_text(normalise(words))
    rows = tables.rows(f"""
        SELECT concept FROM (
            SELECT concept, mentions, CASE
                WHEN {_starts_words(words)} THEN 0.93
                WHEN contains({wanted}, concept) AND contains(' ' || {wanted} || ' ', ' ' || concept || ' ') THEN 0.88
                ELSE jaro_winkler_similarity(concept, {wanted}, {MIN_LIKENESS}) END AS likeness
            FROM concepts
        ) WHERE likeness > 0 ORDER BY likeness + ln(mentions) / 100 DESC, concept LIMIT {SUGGESTIONS}
    """)
    return [concept for (concept,) in rows]


def _starts_words(words: str) -> str:
    """Each of the words, normalised or as typed, starts a word of the concept. A half-typed word needs the latter."""

    def starts(word: str) -> str:
        return f"(starts_with(concept, {sql_text(word)}) OR contains(concept, {sql_text(' ' + word)}))"

    spellings = {tuple(spelling.split()) for spelling in (normalise(words), words.casefold())} - {()}
    return "(" + " OR ".join(" AND ".join(map(starts, spelling)) for spelling in sorted(spellings)) + ")"
