"""A user's condition on the documents, as SQL that can only look at one document's own columns."""

import json
from typing import Any

import duckdb

from causemine.graph.database import Connection
from causemine.graph.errors import GraphError
from causemine.graph.schema import META_PREFIX
from causemine.graph.sql import sql_text

Node = dict[str, Any]  # an expression, as DuckDB's own parser gives it

EXAMPLE = "write one SQL condition, such as \"year >= 2020 AND company = 'Acme'\""
MAX_LENGTH = 100_000
# With no subquery there is no table function, which is how SQL opens files and addresses.
ALLOWED = {"BETWEEN", "CASE", "CAST", "COLLATE", "COLUMN_REF", "COMPARISON", "CONJUNCTION", "CONSTANT", "FUNCTION"}
ALLOWED |= {"OPERATOR", "TYPE"}
ARITHMETIC = {"+", "-", "*", "/", "//", "%"}


def choose_documents(database: Connection, condition: str) -> int:
    """Fill the table `chosen_documents` with those that meet the condition, and count them."""
    if len(condition) > MAX_LENGTH:
        raise GraphError(f"--where has {len(condition):,} characters: give at most {MAX_LENGTH:,}")
    try:
        duckdb.SQLExpression(condition.encode().decode())  # refuses all but a single expression in valid Unicode
        tree = _parse(database, condition)
        _Rewriter(database).visit(tree)
        ((select,),) = database.sql(f"SELECT json_deserialize_sql({sql_text(json.dumps(tree))})").fetchall()
        database.execute(
            f"CREATE TABLE chosen_documents AS SELECT source, position FROM documents "
            f"WHERE {select.removeprefix('SELECT')}"
        )
    except (duckdb.Error, ValueError, RecursionError) as error:
        raise GraphError(f"--where {condition!r} fails ({str(error).splitlines()[0]}): {EXAMPLE}") from None
    return len(database.table("chosen_documents"))


def _parse(database: Connection, expression: str) -> Node:
    ((tree,),) = database.sql(f"SELECT json_serialize_sql({sql_text(f'SELECT {expression}')})").fetchall()
    return json.loads(tree)


def _is_number(node: Node) -> bool:
    if node["class"] == "CONSTANT":
        return node["literal"]["kind"] in ("INTEGER", "NUMERIC")
    return node.get("function_name") in ARITHMETIC and all(map(_is_number, _operands(node)))


def _operands(value: Any) -> list[Node]:
    """The nearest expressions inside a piece of the tree."""
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [
        node for part in parts for node in ([part] if isinstance(part, dict) and "class" in part else _operands(part))
    ]


class _Rewriter:
    """Lets `year` stand for `meta_year`, and reads a kept field, which is text, as a number beside a number."""

    def __init__(self, database: Connection) -> None:
        self.database = database
        self.columns: list[str] = database.table("documents").columns

    def visit(self, node: Node) -> None:
        operands = _operands(node)
        compares = node.get("class") in ("COMPARISON", "BETWEEN") or node.get("type", "").startswith("COMPARE_")
        numeric = node.get("function_name") in ARITHMETIC or (compares and any(map(_is_number, operands)))
        for operand in operands:
            if operand["class"] not in ALLOWED:
                kind = operand["class"].lower()
                raise GraphError(f"--where holds a {kind}, but may only test a document's own columns: {EXAMPLE}")
            if operand["class"] != "COLUMN_REF":
                self.visit(operand)
                continue
            column = self._column(".".join(operand["column_names"]))
            (replacement,) = _operands(_parse(self.database, self._as_number(column) if numeric else column))
            operand.clear()
            operand.update(replacement)

    def _column(self, name: str) -> str:
        known = {column.casefold(): column for column in self.columns}
        # A field that the user chose to keep wins over a built-in column of its name.
        column = known.get(META_PREFIX + name.casefold()) or known.get(name.casefold())
        if column is None:
            raise GraphError(
                f"--where names {name!r}, but the documents have only {', '.join(self.columns)}: "
                "put text in 'single quotes', or keep the field with `causemine mine --keep-field`"
            )
        return '"' + column.replace('"', '""') + '"'

    def _as_number(self, column: str) -> str:
        number = f"TRY_CAST({column} AS DOUBLE)"
        survey = f"SELECT count({number}), min(nullif({column}::VARCHAR, '')) FROM documents"
        ((numbers, sample),) = self.database.sql(survey).fetchall()
        if sample is not None and not numbers:
            raise GraphError(
                f"--where takes {column} for a number, but it holds text such as {sample[:40]!r}: "
                "compare it with text in 'single quotes'"
            )
        return number
