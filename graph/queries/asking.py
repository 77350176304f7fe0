"""From a user's words to a list of causes or effects, also where the corpus words the concept otherwise."""

import re
from itertools import groupby

import pyarrow as pa

from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.concepts.function_words import PREPOSITIONS
from causemine.graph.concepts.wordings import normalise
from causemine.graph.queries.concepts import Family, UnknownConceptError, families_of, resolve, with_exposures
from causemine.graph.queries.neighbours import Side, neighbours
from causemine.graph.queries.notes import with_notes
from causemine.graph.queries.search import checked, quoted, related
from causemine.graph.queries.tables import Tables
from causemine.graph.sql import sql_list, sql_text

FEW = 3  # a list shorter than this comes with other concepts to ask about
BROADER_TRIED = 3


def ask(tables: Tables, words: str, wanted: Side, *, narrower: bool, limit: int | None) -> pa.Table:
    try:
        concept = resolve(tables, words)
    except UnknownConceptError as miss:
        concept = normalise(checked(words))
        if not narrower or miss.denied or (answer := _in_context(tables, concept, wanted, limit)) is None:
            raise
        tables.notes.concepts.append(concept)
    else:
        answer = neighbours(tables, _family(tables, concept, wanted, narrower), wanted, limit)
        if narrower and not answer and not tables.filtered:
            answer = _in_context(tables, concept, wanted, limit) or answer
    if not tables.filtered:
        _point_to_others(tables, concept, wanted)
    return with_notes(answer, tables.notes)


def _family(tables: Tables, concept: str, wanted: Side, narrower: bool) -> Family:
    [family] = families_of(tables, [concept], narrower=narrower)
    return with_exposures(tables, family) if narrower and wanted == "effect" else family


def _in_context(tables: Tables, concept: str, wanted: Side, limit: int | None) -> pa.Table | None:
    """For "firefighter injury", the answers for "injury" from the sentences that speak of firefighters."""
    phrases = [phrase for chain in broader_phrases(concept) for phrase in chain]
    known = {name for (name,) in tables.rows(f"SELECT concept FROM concepts WHERE concept IN {sql_list(phrases)}")}
    for broader in [phrase for phrase in phrases if phrase in known][:BROADER_TRIED]:
        said = PREPOSITIONS.union(broader.split())
        rest = [" ".join(run) for is_said, run in groupby(concept.split(), said.__contains__) if not is_said]
        tables.claim_filter = " AND ".join(map(_speaks_of, rest))
        if answer := neighbours(tables, _family(tables, broader, wanted, True), wanted, limit):
            within = f", from the sentences that have {quoted(rest)} in them or in their title" if rest else ""
            tables.notes.remarks.append(f"No {wanted} of {concept!r} is stated. These are of {broader!r}{within}.")
            return answer
    return None


def _speaks_of(phrase: str) -> str:
    pattern = r"(?i)\b" + r"\W+".join(map(re.escape, phrase.split())) + r"(e?s)?\b"
    return f"regexp_matches(concat(sentence, ' ', title), {sql_text(pattern)})"


def _point_to_others(tables: Tables, concept: str, wanted: Side) -> None:
    total, degree = tables.notes.total or 0, "in_degree" if wanted == "cause" else "out_degree"
    if (total < FEW or tables.claim_filter) and (others := related(tables, concept, degree, total)):
        tables.notes.remarks.append(f"Related concepts have more {wanted}s: {quoted(others)}.")
    elif wanted == "effect":
        # Lithium treatment is lithium and cancer treatment is not cancer, which only the reader can tell.
        names = sql_list([f"{concept} therapy", f"{concept} treatment"])
        if rows := tables.rows(f"SELECT concept FROM concepts WHERE concept IN {names} AND out_degree > 0 ORDER BY 1"):
            tables.notes.remarks.append(f"The effects of {quoted([name for (name,) in rows])} are listed apart.")
