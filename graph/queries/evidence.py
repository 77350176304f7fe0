"""The sentences for and against a pair of concepts."""

import pyarrow as pa

from causemine.graph.queries.concepts import Family, UnknownConceptError, families_of, resolve, with_exposures
from causemine.graph.queries.tables import Tables
from causemine.graph.scores import SENTENCE_KEY
from causemine.graph.sql import sql_limit, sql_list

BEST_FIRST = "status = 'hedged', confidence DESC, claim_id"


def evidence(tables: Tables, cause: str, effect: str, *, narrower: bool, limit: int | None) -> pa.Table:
    sql_limit(limit)  # refuses a bad one
    concepts = [_name(tables, words) for words in (cause, effect)]
    claims = _claims(tables, *map(Family, concepts))
    if narrower and not tables.count(claims):
        causes, effects = families_of(tables, concepts, narrower=True)
        claims = _claims(tables, with_exposures(tables, causes), effects)
        if tables.count(claims):
            tables.notes.remarks.append("No sentence is about just this pair, so these are about narrower concepts.")

    # Each relation and each denial gets its share of the limit, so that no majority can hide a minority.
    distinct = tables.keep(f"""
        SELECT *, row_number() OVER (PARTITION BY stance, edge_relation ORDER BY {BEST_FIRST}) AS place FROM (
            SELECT stance, edge_relation, count(DISTINCT (source, position, sentence_start)) AS copies,
                   unnest(arg_min(struct_pack(claim_id, status, confidence),
                                  (status = 'hedged', -confidence, claim_id)))
            FROM {claims} GROUP BY stance, edge_relation, {SENTENCE_KEY}
        )
    """)
    shown = f"(FROM {distinct} WHERE {'true' if limit is None else f'place <= {limit}'})"
    tables.notes.total = tables.count(distinct)
    return tables.answer(f"""
        SELECT claims.*, copies FROM {claims} AS claims JOIN (SELECT claim_id, copies FROM {shown}) USING (claim_id)
        ORDER BY stance DESC, sum(copies) OVER (PARTITION BY stance, edge_relation) DESC, edge_relation, {BEST_FIRST}
    """)


def _name(tables: Tables, words: str) -> str:
    """What is only ever denied is no node of the graph, but has evidence all the same."""
    try:
        return resolve(tables, words)
    except UnknownConceptError as miss:
        if miss.denied is None:
            raise
        return miss.denied


def _claims(tables: Tables, causes: Family, effects: Family) -> str:
    claims = tables.claims(f"{causes.holds('cause_concept')} AND {effects.holds('effect_concept')}")
    denies_all = "(claims.status = 'denied' AND edge_relation = 'affects')"
    passes = f"edge_relation IN {sql_list(tables.relations)} OR {denies_all}"
    if tables.min_score:
        edges = tables.edges(f"{causes.holds('cause')} AND {effects.holds('effect')}")
        passes = f"""EXISTS (FROM {edges} AS edge WHERE edge.cause = cause_concept AND edge.effect = effect_concept
                             AND (edge.relation = edge_relation OR {denies_all}))"""
    return tables.keep(
        f"SELECT if(status = 'denied', 'against', 'for') AS stance, * FROM {claims} AS claims WHERE {passes}"
    )
