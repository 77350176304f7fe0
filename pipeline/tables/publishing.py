"""The driver's share of building: the global steps, and moving the new tables into place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from causemine.graph.database import scratch_database
from causemine.graph.finishing import COUNTS_FOLDER, MEMORY_CAP, GraphSummary, finish_graph
from causemine.graph.sql import parquet_files, parquet_sql
from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError, describe
from causemine.pipeline.run.folder import RunFolder
from causemine.pipeline.tables.staging import Staging


def publish(run: RunFolder, staging: Staging) -> tuple[GraphSummary, int]:
    """Gives the graph's figures, and how many documents repeat an id of their own file."""
    with _on_disk(staging.folder, ["claims", COUNTS_FOLDER, "ids"]) as local:
        try:
            graph, repeats = finish_graph(local, staging.options), _repeated_ids(local)
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise PipelineError(f"cannot finish the graph ({describe(error):.300}): make room, and run again") from None
        run.remove_results()
        storage.move(local, run.path, graph.files)
    for table in ("documents", "claims", "rejects"):
        parts = [name for name in storage.list_files(f"{staging.folder}/{table}") if name.endswith(".parquet")]
        storage.move(staging.folder, run.path, [f"{table}/{name}" for name in parts])
    return graph, repeats


@contextmanager
def _on_disk(folder: str, tables: list[str]) -> Iterator[str]:
    if not storage.is_url(folder):
        yield folder
        return
    with TemporaryDirectory(prefix="causemine-") as local:
        for table in tables:
            storage.copy_folder(f"{folder}/{table}", f"{local}/{table}")
        yield local


def _repeated_ids(folder: str) -> int:
    with scratch_database(max_threads=1, memory=MEMORY_CAP, spill_in=Path(folder)) as database:
        ids = database.sql(f"FROM {parquet_sql(parquet_files(Path(folder, 'ids')))}")
        return len(ids) - len(ids.distinct())
