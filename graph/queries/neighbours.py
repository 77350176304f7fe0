"""The causes or the effects of a concept, each with its best sentence."""

import json
from typing import Literal

import pyarrow as pa

from causemine.graph.queries.concepts import Family
from causemine.graph.queries.repeats import SAYS_LITTLE, Answer, find_repeats
from causemine.graph.queries.tables import Tables
from causemine.graph.sql import sql_limit, sql_text

Side = Literal["cause", "effect"]
ALSO_LISTED = 10
QUOTABLE = 400  # characters; a longer sentence often has a table run into it
# What holds for a narrower concept need not hold for the concept. An answer that says little weighs the same.
INDIRECT_WEIGHT = 0.5
UNIT = 1_000_000  # odds are whole millionths, which add up the same in any order
# A hub has a hundred thousand edges. Its answers come from the best of them, unless more are asked for.
POOL = 3000


def neighbours(tables: Tables, family: Family, wanted: Side, limit: int | None) -> pa.Table:
    best = best_edges(tables, family, wanted, limit)
    # Joins on single columns let DuckDB skip the most sentences.
    about = f"""effect_concept IN (SELECT effect FROM {best}) AND cause_concept IN (SELECT cause FROM {best})
                AND edge_id IN (SELECT edge_id FROM {best}) AND status <> 'denied'"""
    best_first = f"(status <> 'asserted', length(sentence) > {QUOTABLE}, -confidence, claim_id)"
    return tables.answer(f"""
        SELECT * EXCLUDE (place) FROM {best} JOIN (
            SELECT edge_id, unnest(arg_min(struct_pack(sentence, source, doc_id, title, url), {best_first}))
            FROM {tables.claims(about)} GROUP BY edge_id
        ) USING (edge_id) ORDER BY place
    """)


def best_edges(tables: Tables, family: Family, wanted: Side, limit: int | None) -> str:
    """A table of answers, numbered by `place`. Each is one edge, and `also` holds the edges that repeat it.

    The odds of an edge's score grow in step with its support. So an answer's `score` comes from its edges' odds, and
    is the edge's own where that is about the very concept and stands alone. Repeats add ever less, because they
    are often one author's rewordings.
    """
    asked = "effect" if wanted == "cause" else "cause"
    concept = sql_text(family.concept)
    edges = tables.edges(family.holds(asked))
    # "Drought causes severe drought" tells nothing about the causes of drought.
    # A disputed edge of the very concept is an answer apart, so that nothing hides it.
    found = tables.keep(f"""
        SELECT cause, effect, relation, status, sentences, documents, score, {asked} = {concept} AS own,
               own AND status IN ('contested', 'refuted') AS disputed
        FROM {edges} WHERE {wanted} <> {concept} OR cause = effect
    """)
    pool = tables.keep(
        f"FROM {found} ORDER BY score DESC, cause, effect, relation {sql_limit(limit and max(POOL, 20 * limit))}"
    )
    listed = sql_text(json.dumps([] if family.exact else _repeats(tables, pool, wanted)))
    repeats = f"""SELECT row[1] AS {wanted}, row[2] AS relation, row[3] AS repeated
                  FROM (SELECT unnest({listed}::JSON::VARCHAR[][]) AS row)"""
    no_news = f"relation = 'affects' AND bool_or(own AND relation <> 'affects') OVER (PARTITION BY {wanted})"
    says_little = "false" if family.exact else f"regexp_matches({wanted}, {sql_text(SAYS_LITTLE)}) OR {no_news}"
    members = tables.keep(f"""
        SELECT pool.*, if(disputed, {wanted}, coalesce(repeated, {wanted})) AS answer,
               own AND answer = {wanted} AND NOT says_little AS direct,
               round(score / (1 - score) * if(direct, 1, {INDIRECT_WEIGHT}) * {UNIT})::BIGINT AS odds
        FROM (SELECT *, {says_little} AS says_little FROM {pool}) AS pool
        LEFT JOIN ({repeats}) USING ({wanted}, relation)
    """)
    answer = "answer, relation, disputed"
    answers = tables.keep(f"""
        SELECT {answer}, max(odds) / {UNIT} + ln(1 + (sum(odds) - max(odds)) / {UNIT}) AS together,
               if(count(*) = 1 AND bool_and(direct), max(score), together / (together + 1)) AS pooled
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
        FROM (FROM {edges if tables.recounts else "edges"} WHERE {tables.among("effect", best)}) AS edge
        JOIN {best} USING (cause, effect, relation)
    """)


def _repeats(tables: Tables, edges: str, wanted: Side) -> list[list[str]]:
    """Each concept and relation that only repeats another answer, with that answer."""
    rows = tables.rows(f"""
        SELECT {wanted}, relation, max(sentences), max(documents), max(if(status = 'asserted', sentences, 0))
        FROM {edges} GROUP BY ALL
    """)
    return [[*repeat, answer] for repeat, answer in find_repeats([Answer(*row) for row in rows]).items()]
