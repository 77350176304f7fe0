"""DuckDB, set up to stay offline, quiet and within a memory cap."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

Connection = duckdb.DuckDBPyConnection

_CHUNK_ROWS = 4096


@contextmanager
def scratch_database(*, max_threads: int, memory: str, spill_in: Path | None = None) -> Iterator[Connection]:
    """An empty database that spills into a temporary folder, which goes with it."""
    with TemporaryDirectory(prefix="causemine-spill-", dir=spill_in) as spill:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "threads": min(os.cpu_count() or 1, max_threads),
            "memory_limit": memory,
            "temp_directory": spill,
        }
        with duckdb.connect(config=settings) as database:
            database.execute("SET enable_progress_bar = false")
            yield database


def text_chunks(database: Connection, query: str) -> Iterator[memoryview]:
    """Stream the UTF-8 text of a query whose rows are one string each, with no Python work for a row."""
    for batch in database.sql(query).to_arrow_reader(_CHUNK_ROWS):
        texts = batch.column(0).cast("large_string")
        if texts.null_count:
            raise ValueError(f"a row has no text in: {query}")
        if len(texts):
            _, offsets, data = texts.buffers()
            bounds = memoryview(offsets).cast("B").cast("q")
            yield memoryview(data)[bounds[texts.offset] : bounds[texts.offset + len(texts)]]
