"""Find concepts by their words, and suggest others where that fails."""

import pyarrow as pa

from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.concepts.lookup import find_concepts
from causemine.graph.concepts.wordings import normalise
from causemine.graph.errors import GraphError
from causemine.graph.queries.tables import Tables
from causemine.graph.scores import degrees_sql
from causemine.graph.sql import sql_limit, sql_list, sql_text

SUGGESTIONS = 5
MIN_LIKENESS = 0.86
MAX_WORDS_LENGTH = 1000


def quoted(concepts: list[str]) -> str:
    return ", ".join(map(repr, concepts))


def checked(words: str) -> str:
    if not words.strip():
        raise GraphError("the concept is empty: give a word or a phrase")
    if len(words) > MAX_WORDS_LENGTH:
        raise GraphError(f"a concept of {len(words):,} characters is too long: give at most {MAX_WORDS_LENGTH:,}")
    # A terminal's undecodable bytes arrive as lone surrogates, which SQL cannot hold.
    return words.encode(errors="replace").decode().replace("\0", " ")


def search(tables: Tables, words: str, limit: int | None) -> pa.Table:
    words = checked(words)
    named = "[" + ", ".join(map(sql_text, find_concepts(tables.database, words))) + "]::VARCHAR[]"
    found = tables.keep(f"""
        SELECT concept, mentions, in_degree, out_degree FROM concepts
        WHERE list_contains({named}, concept) OR {_starts_words(words)}
    """)
    if tables.filtered:
        among = f"IN (SELECT concept FROM {found})"
        edges = tables.edges(f"cause {among} OR effect {among}")
        found = tables.keep(f"FROM ({degrees_sql(edges)}) WHERE concept {among}")
    tables.notes.total = tables.count(found)
    if not tables.notes.total and not tables.filtered and (near := suggest(tables, words)):
        tables.notes.remarks.append(f"Did you mean {quoted(near)}?")
    order = f"ORDER BY list_position({named}, concept) NULLS LAST, mentions DESC, length(concept), concept"
    best = tables.keep(f"FROM {found} {order} {sql_limit(limit)}")
    return tables.answer(f"""
        FROM (SELECT concepts.* REPLACE (best.mentions AS mentions, best.in_degree AS in_degree,
                                         best.out_degree AS out_degree)
              FROM concepts JOIN {best} AS best USING (concept) WHERE {tables.among("concept", best)}) {order}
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


def related(tables: Tables, concept: str, degree: str, above: int) -> list[str]:
    """The broader concepts, and those with all of a concept's words, that are highest in the degree."""
    broader = sql_list([phrase for chain in broader_phrases(concept) for phrase in chain])
    rows = tables.rows(f"""
        SELECT concept FROM concepts
        WHERE {degree} > {above} AND concept <> {sql_text(concept)} AND (concept IN {broader} OR (
            {_starts_words(concept)} AND list_has_all(split(concept, ' '), split({sql_text(concept)}, ' '))))
        ORDER BY {degree} DESC, length(concept), concept LIMIT {SUGGESTIONS}
    """)
    return [other for (other,) in rows]


def _starts_words(words: str) -> str:
    """Each of the words, normalised or as typed, starts a word of the concept. A half-typed word needs the latter."""

    def starts(word: str) -> str:
        return f"(starts_with(concept, {sql_text(word)}) OR contains(concept, {sql_text(' ' + word)}))"

    spellings = {tuple(spelling.split()) for spelling in (normalise(words), words.casefold())} - {()}
    return "(" + " OR ".join(" AND ".join(map(starts, spelling)) for spelling in sorted(spellings)) + ")"
