"""The part of a graph that passes the filters, as a graph in its own right."""

from typing import NamedTuple

from causemine.graph.queries.tables import Tables
from causemine.graph.scores import degrees_sql


class Subgraph(NamedTuple):
    """The names of tables with the columns of a run's own."""

    edges: str
    concepts: str
    claims: str


def select_subgraph(tables: Tables, ends: str | None = None) -> Subgraph:
    """`ends` is a condition on the edges' cause and effect. Concepts count and link only what remains."""
    if ends is None and not tables.filtered:
        return Subgraph("edges", "concepts", "claims")
    edges = tables.keep(f"FROM {tables.edges(ends or 'true')} ORDER BY effect, cause, relation")
    concepts = tables.keep(f"""
        WITH remaining AS MATERIALIZED (
            SELECT concepts.* REPLACE (counted.mentions AS mentions, counted.in_degree AS in_degree,
                                       counted.out_degree AS out_degree)
            FROM concepts JOIN ({degrees_sql(edges)}) AS counted USING (concept)
        ), links AS (
            SELECT concept, list(parent ORDER BY parent) AS parents
            FROM (SELECT concept, unnest(broader) AS parent FROM remaining)
            WHERE parent IN (SELECT concept FROM remaining) GROUP BY concept
        )
        SELECT remaining.* REPLACE (coalesce(parents, []) AS broader)
        FROM remaining LEFT JOIN links USING (concept) ORDER BY concept
    """)
    tables.database.execute(f"CREATE VIEW chosen_claims AS FROM {tables.claims()}")
    return Subgraph(edges, concepts, "chosen_claims")
