"""The causes or the effects of a concept, each with its best sentence."""

import json
from typing import Literal

import pyarrow as pa

from causemine.graph.concepts.broader import broader_phrases
from causemine.graph.database import sql_text
from causemine.graph.queries.concepts import Family
from causemine.graph.queries.search import quoted, related
from causemine.graph.queries.tables import Tables, sql_limit

Side = Literal["cause", "effect"]
ALSO_LISTED = 10
# What holds for a narrower concept need not hold for the concept.
INDIRECT_WEIGHT = 0.5
UNIT = 1_000_000  # odds are whole millionths, which add up the same in any order
# A hub has a hundred thousand edges. Its answers come from the best of them, unless more are asked for.
POOL = 3000


def neighbours(tables: Tables, family: Family, wanted: Side, limit: int | None) -> pa.Table:
    best = best_edges(tables, family, wanted, limit)
    if not tables.notes.total and not tables.filtered:
        others = related(tables, family.concept, "in_degree" if wanted == "cause" else "out_degree")
        if others:
            tables.notes.remarks.append(f"Concepts that share a word with it and have {wanted}s: {quoted(others)}.")
    # Joins on single columns let DuckDB skip the most sentences.
    about = f"""effect_concept IN (SELECT effect FROM {best}) AND cause_concept IN (SELECT cause FROM {best})
                AND edge_id IN (SELECT edge_id FROM {best}) AND status <> 'denied'"""
    return tables.answer(f"""
        SELECT * EXCLUDE (place) FROM {best} JOIN (
            SELECT edge_id, unnest(arg_min(struct_pack(sentence, source, doc_id, title, url),
                                           (status <> 'asserted', -confidence, claim_id)))
            FROM {tables.claims(about)} GROUP BY edge_id
        ) USING (edge_id) ORDER BY place
    """)


def best_edges(tables: Tables, family: Family, wanted: Side, limit: int | None) -> str:
    """A table of answers, numbered by `place`. Each is one edge, and `also` holds the edges that repeat it.

    The odds of an edge's score grow in step with its support. So an answer's `score` comes from the sum of its edges'
    odds, and is the edge's own where that is about the very concept and stands alone.
    """
    asked = "effect" if wanted == "cause" else "cause"
    concept = sql_text(family.concept)
    edges = tables.edges(family.holds(asked))
    # "Drought causes severe drought" tells nothing about the causes of drought.
    # A disputed edge of the very concept is an answer apart, so that nothing hides it.
    found = tables.keep(f"""
        SELECT cause, effect, relation, status, sentences, score, {asked} = {concept} AS own,
               own AND status IN ('contested', 'refuted') AS disputed
        FROM {edges} WHERE {wanted} <> {concept} OR cause = effect
    """)
    pool = tables.keep(
        f"FROM {found} ORDER BY score DESC, cause, effect, relation {sql_limit(limit and max(POOL, 20 * limit))}"
    )
    listed = sql_text(json.dumps([] if family.exact else _repeats(tables, pool, wanted)))
    repeats = f"""SELECT row[1] AS {wanted}, row[2] AS relation, row[3] AS repeated
                  FROM (SELECT unnest({listed}::JSON::VARCHAR[][]) AS row)"""
    members = tables.keep(f"""
        SELECT pool.*, if(disputed, {wanted}, coalesce(repeated, {wanted})) AS answer,
               own AND answer = {wanted} AS direct,
               round(score / (1 - score) * if(direct, 1, {INDIRECT_WEIGHT}) * {UNIT})::BIGINT AS odds
        FROM {pool} AS pool LEFT JOIN ({repeats}) USING ({wanted}, relation)
    """)
    answer = "answer, relation, disputed"
    answers = tables.keep(f"""
        SELECT {answer}, if(count(*) = 1 AND bool_and(direct), max(score), sum(odds) / (sum(odds) + {UNIT})) AS pooled
        FROM {members} GROUP BY {answer} HAVING pooled >= {tables.min_score!r}::DOUBLE
    """)
    tables.notes.total = tables.count(answers) + tables.count(found) - tables.count(pool)
    order = f"ORDER BY pooled DESC, {answer}"
    best = tables.keep(f"""
        SELECT cause, effect, relation, pooled, also, row_number() OVER ({order}) AS place FROM (
            SELECT *, (list(struct_pack(cause, effect)) OVER alike)[2:] AS also
            FROM {members} JOIN (FROM {answers} {order} {sql_limit(limit)}) USING ({answer})
            WINDOW alike AS (PARTITION BY {answer} ORDER BY {wanted} <> answer, odds DESC, cause, effect
                             ROWS BETWEEN CURRENT ROW AND {ALSO_LISTED} FOLLOWING)
            QUALIFY row_number() OVER alike = 1
        )
    """)
    return tables.keep(f"""
        SELECT edge.* REPLACE (pooled AS score), score AS edge_score, also, place
        FROM (FROM {edges if tables.where else "edges"} WHERE {tables.among("effect", best)}) AS edge
        JOIN {best} USING (cause, effect, relation)
    """)


def _repeats(tables: Tables, edges: str, wanted: Side) -> list[list[str]]:
    """Each concept and relation that only repeats a broader answer, with that answer.

    One sentence on "man-made climate change" adds little to several on "climate change".
    """
    rows = tables.rows(f"""
        SELECT {wanted}, relation, max(sentences), bool_or(sentences > 1 AND status = 'asserted')
        FROM {edges} GROUP BY ALL
    """)
    established = {(concept, relation) for concept, relation, _, several in rows if several}
    repeats = []
    for concept, relation, sentences, _ in rows:
        phrases = (phrase for chain in broader_phrases(concept) for phrase in chain) if sentences == 1 else ()
        if repeated := next((phrase for phrase in phrases if (phrase, relation) in established), None):
            repeats.append([concept, relation, repeated])
    return repeats
