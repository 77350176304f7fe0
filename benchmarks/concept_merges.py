"""How much merging wordings connects a run's graph, and merges to read: python benchmarks/concept_merges.py RUN"""

import argparse
from pathlib import Path

import duckdb
import networkx as nx

from causemine.graph.scores import edges_sql

CASE_FOLDED = """(SELECT * REPLACE (lower(cause) AS cause_concept, lower(effect) AS effect_concept,
                                    relation AS edge_relation) FROM claims)"""
# A merge is a wording that shares its concept with a commoner one, from which it differs by more than letter case.
MERGES = """
    WITH wordings AS (
        SELECT concept, lower(wording) AS wording, count(*) AS uses
        FROM (SELECT cause_concept AS concept, cause AS wording FROM claims
              UNION ALL SELECT effect_concept, effect_wording FROM claims)
        GROUP BY ALL
    )
    SELECT wording, first(wording) OVER (PARTITION BY concept ORDER BY uses DESC, wording) AS commonest
    FROM wordings QUALIFY wording <> commonest
"""
FOLDS = "SELECT DISTINCT effect, edge_relation, effect_concept FROM claims WHERE effect <> effect_wording"
LINKS = "SELECT concept, unnest(broader) FROM concepts"


def describe(name: str, edges: list[tuple], links: list[tuple]) -> None:
    graph = nx.Graph([(cause, effect) for cause, effect, _ in edges] + links)
    repeated = sum(sentences > 1 for *_, sentences in edges) / len(edges)
    connected = max(map(len, nx.connected_components(graph))) / len(graph)
    print(f"{name:22}{len(graph):10,}{len(edges):10,}{repeated:16.1%}{connected:20.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N random merges, folds and links")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for table in ("claims", "concepts"):
        duckdb.read_parquet(f"{arguments.run}/{table}/*.parquet").create_view(table)
    before, after = (
        duckdb.sql(f"SELECT cause, effect, sentences FROM ({edges_sql(claims)})").fetchall()
        for claims in (CASE_FOLDED, "claims")
    )
    print(f"{'':22}{'concepts':>10}{'edges':>10}{'2+ sentences':>16}{'largest component':>20}")
    describe("case-folded", before, [])
    describe("merged and folded", after, [])
    describe("with broader links", after, duckdb.sql(LINKS).fetchall())
    for name, query in (("merges", MERGES), ("folds", FOLDS), ("broader links", LINKS)):
        rows = duckdb.sql(f"FROM ({query}) AS item ORDER BY hash(item, {arguments.seed})").fetchall()
        print(f"\n{len(rows):,} {name}", *(" | ".join(row) for row in rows[: arguments.sample]), sep="\n")


if __name__ == "__main__":
    main()
