"""The causes or the effects of a concept, each with its best sentence."""

from typing import Literal

import pyarrow as pa

from causemine.graph.database import sql_text
from causemine.graph.queries.concepts import Family
from causemine.graph.queries.tables import Tables, sql_limit

Side = Literal["cause", "effect"]
ALSO_LISTED = 5


def neighbours(tables: Tables, family: Family, wanted: Side, limit: int | None) -> pa.Table:
    best = best_edges(tables, family, wanted, limit)
    return tables.answer(f"""
        SELECT best.* EXCLUDE (place), example.* EXCLUDE (edge_id)
        FROM {best} AS best JOIN ({_examples_sql(tables, best)}) AS example USING (edge_id) ORDER BY place
    """)


def best_edges(tables: Tables, family: Family, wanted: Side, limit: int | None) -> str:
    """A table of edges, numbered by `place`, that names each answer once.

    Where one answer has edges to several members of the family, the best stands for them and `also` names the
    other members. A disputed edge of the concept itself is never hidden so.
    """
    asked = "effect" if wanted == "cause" else "cause"
    concept = sql_text(family.concept)
    # "Drought causes severe drought" tells nothing about the causes of drought.
    edges = tables.keep(f"""
        SELECT *, {asked} <> {concept} AS indirect,
               {asked} = {concept} AND status IN ('contested', 'refuted') AS disputed
        FROM {tables.edges(family.holds(asked))} WHERE {wanted} <> {concept} OR cause = effect
    """)
    answer = f"{wanted}, relation, disputed"
    answers = tables.keep(f"SELECT {answer}, max(score) AS best, sum(score) AS support FROM {edges} GROUP BY ALL")
    tables.notes.total = tables.count(answers)
    # Equal scores are common among edges of one sentence, so what else speaks for the answer decides.
    order = f"ORDER BY best DESC, round(support, 6) DESC, {answer}"
    return tables.keep(f"""
        SELECT * EXCLUDE (indirect, disputed, best, support), row_number() OVER ({order}) AS place FROM (
            SELECT *, (list({asked}) OVER members)[2:{ALSO_LISTED + 1}] AS also
            FROM {edges} JOIN (FROM {answers} {order} {sql_limit(limit)}) USING ({answer})
            WINDOW members AS (PARTITION BY {answer} ORDER BY score DESC, indirect, {asked}
                               ROWS BETWEEN CURRENT ROW AND {ALSO_LISTED} FOLLOWING)
            QUALIFY row_number() OVER members = 1
        )
    """)


def _examples_sql(tables: Tables, edges: str) -> str:
    """Each edge's most confident claim, asserted if it has such."""
    about = f"""
        effect_concept IN (SELECT effect FROM {edges}) AND cause_concept IN (SELECT cause FROM {edges})
        AND edge_id IN (SELECT edge_id FROM {edges}) AND status <> 'denied'
    """
    return f"""
        SELECT edge_id, unnest(arg_min(struct_pack(sentence, source, doc_id, title, url),
                                       (status <> 'asserted', -confidence, claim_id)))
        FROM {tables.claims(about)} GROUP BY edge_id
    """
