"""The steps that need the whole graph at once. They run in DuckDB, which spills to disk past a memory cap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from causemine.graph.concepts.table import concept_queries
from causemine.graph.database import Connection, scratch_database
from causemine.graph.graphml import write_graphml
from causemine.graph.layout import GRAPHML_FILE, RDF_FILE
from causemine.graph.options import BuildOptions
from causemine.graph.rdf import write_rdf
from causemine.graph.schema import ROW_GROUP_ROWS, write_table
from causemine.graph.scores import strength_sql
from causemine.graph.sql import parquet_files, parquet_sql, sql_text

COUNTS_FOLDER = "counts"
MEMORY_CAP = "1200MB"
# DuckDB needs some memory for each thread, so more threads would break the cap.
MAX_THREADS = 4
MAX_GRAPHML_EDGES = 1_000_000
TOP_EDGES = 10


@dataclass(frozen=True, slots=True)
class GraphSummary:
    claims: int
    edges: int
    concepts: int
    top_edges: list[dict[str, Any]]  # rows of edges/, the best first
    files: list[str]  # what was written, relative to the folder


def finish_graph(folder: str | Path, options: BuildOptions) -> GraphSummary:
    """Write edges/, concepts/, graph.ttl and graph.graphml into a local folder.

    The folder holds what `count_edges` gave for each partition, of which there is at least one: the claims in
    claims/*.parquet and the edges in counts/*.parquet. The latter are not needed afterwards.
    """
    folder = Path(folder).absolute()
    with scratch_database(max_threads=MAX_THREADS, memory=MEMORY_CAP, spill_in=folder) as database:
        _view(database, "claims", folder / "claims")
        _view(database, "counts", folder / COUNTS_FOLDER)
        files = _save(database, folder, "edges", [f"{strength_sql('counts')} ORDER BY effect, cause, relation"])
        files += _save(database, folder, "concepts", concept_queries(database, options))
        claims, edges, concepts = (len(database.table(name)) for name in ("claims", "edges", "concepts"))
        with (folder / RDF_FILE).open("wb") as file:
            write_rdf(database, file, options.base_iri)
        files.append(RDF_FILE)
        if edges <= MAX_GRAPHML_EDGES:
            with (folder / GRAPHML_FILE).open("wb") as file:
                write_graphml(database, file)
            files.append(GRAPHML_FILE)
        else:
            (folder / GRAPHML_FILE).unlink(missing_ok=True)
        top = database.sql(f"FROM edges ORDER BY score DESC, cause, effect, relation LIMIT {TOP_EDGES}")
        return GraphSummary(claims, edges, concepts, top.to_arrow_table().to_pylist(), files)


def graph_triples(partitions: Iterable[tuple[pa.Table, pa.Table]], options: BuildOptions) -> Iterator[str]:
    """The triples of graph.ttl as lines of N-Triples, from what `count_edges` gave for each partition."""
    from pyoxigraph import parse

    with TemporaryDirectory(prefix="causemine-") as folder:
        for number, tables in enumerate(partitions):
            for name, table in zip(("claims", COUNTS_FOLDER), tables, strict=True):
                Path(folder, name).mkdir(exist_ok=True)
                write_table(table, Path(folder, name, f"{number}.parquet"))
        finish_graph(folder, options)
        yield from (f"{quad.triple} ." for quad in parse(path=Path(folder, RDF_FILE)))


def _view(database: Connection, name: str, folder: Path) -> None:
    database.execute(f"CREATE VIEW {name} AS FROM {parquet_sql(parquet_files(folder))}")


def _save(database: Connection, folder: Path, table: str, queries: Iterable[str]) -> list[str]:
    """Write a file of the table for each query, and make the table a view."""
    (folder / table).mkdir(exist_ok=True)
    for stale in (folder / table).glob("part-*.parquet"):
        stale.unlink()
    files = []
    for number, query in enumerate(queries):
        files.append(f"{table}/part-{number:05}.parquet")
        database.execute(
            f"COPY ({query}) TO {sql_text(folder / files[-1])} "
            f"(FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {ROW_GROUP_ROWS})"
        )
    _view(database, table, folder / table)
    return files
