"""Values and files as pieces of DuckDB's SQL."""

import glob
from collections.abc import Iterable
from pathlib import Path

from causemine.graph.errors import GraphError

MAX_LIMIT = 10**12  # more than any run holds, and within what SQL takes


def sql_text(text: object) -> str:
    """A string literal, for the places where SQL takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def sql_list(texts: Iterable[str]) -> str:
    return f"({', '.join(map(sql_text, texts)) or 'NULL'})"


def sql_limit(limit: int | None) -> str:
    if limit is not None and limit < 1:
        raise GraphError(f"a limit of {limit} leaves nothing to show: give 1 or more")
    return "" if limit is None else f"LIMIT {min(int(limit), MAX_LIMIT)}"


def parquet_files(folder: Path) -> list[Path]:
    """Like Spark and Arrow, it passes over hidden files, such as macOS leaves on a copy."""
    return sorted(folder.glob("[!._]*.parquet"))


def parquet_sql(files: Iterable[Path], *, union_by_name: bool = False) -> str:
    """The files as one table. DuckDB would take a path's brackets for a pattern, and its "a=b" for a column."""
    listed = ", ".join(sql_text(glob.escape(str(file))) for file in files)
    return f"read_parquet([{listed}], hive_partitioning = false, union_by_name = {union_by_name})"
