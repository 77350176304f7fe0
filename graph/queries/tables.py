"""A run's tables in a DuckDB that can reach nothing else, seen through the user's filters."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict

import duckdb
import pyarrow as pa

from causemine.graph.database import Connection, scratch_database
from causemine.graph.errors import GraphError
from causemine.graph.layout import (
    QUERIED_TABLES,
)
from causemine.graph.queries.notes import Notes, with_notes
from causemine.graph.queries.run import REBUILD, Run
from causemine.graph.queries.where import choose_documents
from causemine.graph.schema import RELATIONS
from causemine.graph.scores import edges_sql
from causemine.graph.sql import parquet_sql, sql_list, sql_text

MEMORY_CAP = "2GB"
MAX_THREADS = 8
LONGEST_LIST = 200


class Filters(TypedDict, total=False):
    relation: str | Sequence[str] | None
    min_score: float | None
    where: str | None


class Tables:
    """One query's own database, with the views documents, claims, edges and concepts of the whole run."""

    def __init__(self, run: Run, database: Connection, filters: Filters) -> None:
        if unknown := filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.run, self.database = run, database
        self.notes = Notes()
        relation = filters.get("relation") or RELATIONS
        self.relations = sorted({relation} if isinstance(relation, str) else set(relation))
        if strange := set(self.relations) - set(RELATIONS):
            raise GraphError(f"{min(strange)!r} is not a relation: choose from {', '.join(RELATIONS)}")
        self.min_score = float(filters.get("min_score") or 0)
        if not 0 <= self.min_score <= 1:
            raise GraphError(f"a minimum score of {self.min_score} is out of range: give a number from 0 to 1")
        self.where = (filters.get("where") or "").strip()
        self.claim_filter = ""  # a condition of the query's own on the claims that count
        if self.where and not choose_documents(database, self.where):
            self.notes.remarks.append(f"No document meets the condition {self.where}.")

    @property
    def filtered(self) -> bool:
        return bool(self.where or self.min_score or len(self.relations) < len(RELATIONS))

    @property
    def recounts(self) -> bool:
        return bool(self.where or self.claim_filter)

    def claims(self, condition: str = "true") -> str:
        """A subquery for the claims of the chosen documents."""
        chosen = "SEMI JOIN chosen_documents USING (source, position)" if self.where else ""
        return f"(FROM claims {chosen} WHERE ({condition}) AND ({self.claim_filter or 'true'}))"

    def edges(self, ends: str = "true") -> str:
        """A table or subquery for the edges that pass the filters, counted in the chosen documents alone.

        `ends` is a condition on the columns cause and effect, which spares counting the others.
        """
        passes = ["true"]
        if len(self.relations) < len(RELATIONS):
            passes.append(f"relation IN {sql_list(self.relations)}")
        if self.min_score:
            passes.append(f"score >= {self.min_score!r}::DOUBLE")
        if not self.recounts:
            return f"(FROM edges WHERE ({ends}) AND {' AND '.join(passes)})"
        named = f"SELECT * REPLACE (cause_concept AS cause, effect_concept AS effect) FROM {self.claims()}"
        return self.keep(f"""
            FROM ({edges_sql(f"(FROM ({named}) WHERE {ends})")})
            JOIN (SELECT edge_id, strength FROM edges WHERE {ends}) USING (edge_id) WHERE {" AND ".join(passes)}
        """)

    def keep(self, query: str) -> str:
        """Run a query once, and name the table that holds its rows."""
        name = f"kept_{os.urandom(6).hex()}"
        self.database.execute(f"CREATE TABLE {name} AS {query}")
        return name

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self.database.sql(query).fetchall()

    def count(self, table: str) -> int:
        return self.rows(f"SELECT count(*) FROM {table}")[0][0]

    def among(self, column: str, table: str) -> str:
        """The column has one of its values in the table. A short list is spelt out, so that row groups are skipped."""
        values = self.rows(f"SELECT DISTINCT {column} FROM {table} LIMIT {LONGEST_LIST + 1}")
        if len(values) > LONGEST_LIST:
            return f"{column} IN (SELECT {column} FROM {table})"
        return f"{column} IN {sql_list([value for (value,) in values])}"

    def answer(self, query: str) -> pa.Table:
        return with_notes(self.database.sql(query).to_arrow_table(), self.notes)


@contextmanager
def open_tables(run: Run, filters: Filters) -> Iterator[Tables]:
    files = {table: run.files(table) for table in QUERIED_TABLES}
    with scratch_database(max_threads=MAX_THREADS, memory=MEMORY_CAP) as database:
        try:
            database.execute(f"""
                SET allowed_directories = [{sql_text(run.folder)}, {sql_text(glob.escape(str(run.folder)))}];
                SET enable_external_access = false;
                SET python_enable_replacements = false;
                SET parquet_metadata_cache = true;
            """)
            for table, paths in files.items():
                database.execute(f"CREATE VIEW {table} AS FROM {parquet_sql(paths)}")
            yield Tables(run, database, filters)
        except (duckdb.IOException, duckdb.InvalidInputException, duckdb.PermissionException) as error:
            raise GraphError(f"{run.folder} cannot be read ({str(error).splitlines()[0]}): {REBUILD}") from error
        except duckdb.OutOfMemoryException as error:
            raise GraphError(f"the query needs more than {MEMORY_CAP} of memory: narrow it with a filter") from error
