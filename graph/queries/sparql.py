"""Read-only SPARQL that never leaves the run."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

import pyarrow as pa
from pyoxigraph import Literal, QueryBoolean, QuerySolutions, QueryTriples, Store

from causemine.graph.errors import GraphError
from causemine.graph.iris import PREFIXES
from causemine.graph.queries.run import Run
from causemine.graph.queries.store import open_store
from causemine.graph.queries.tables import Filters

XSD = PREFIXES["xsd"]
READERS: dict[str, Callable[[str], Any]] = {
    f"{XSD}integer": int,
    f"{XSD}decimal": float,
    f"{XSD}double": float,
    f"{XSD}boolean": "true".__eq__,
}
ESCAPED_LETTER = re.compile(r"\\\\|\\(?:u|U0000)00([46][1-9A-Fa-f]|[57][0-9Aa])")


def sparql(run: Run, query: str, filters: Filters) -> pa.Table:
    query = _checked(query)
    # Results must be freed by the thread that made them, and rdflib's parser leaves this frame to the collector.
    return _table(open_store(run, filters, query).query(query, prefixes=PREFIXES))


def _table(results: QueryBoolean | QuerySolutions | QueryTriples) -> pa.Table:
    if isinstance(results, QueryBoolean):
        return pa.table({"ask": [bool(results)]})
    if isinstance(results, QueryTriples):
        names = ["subject", "predicate", "object"]
    else:
        names = [variable.value for variable in results.variables]
    rows = [list(row) for row in results]
    return pa.table({name: _column([row[place] for row in rows]) for place, name in enumerate(names)})


def _checked(query: str) -> str:
    """Refuse what is no query, or calls another server, before the RDF is loaded.

    Oxigraph cannot be told to leave SERVICE out, and the word may stand in a string, a name or a comment. So its
    own parser decides: with the word misspelt everywhere, a query still parses unless it was the keyword.
    """
    query = ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[0], query)
    mark = next(mark for number in count() if (mark := f"x{number}x") not in query)
    misspelt, places = re.subn("(?i)(?<=serv)(?=ice)", mark, query)
    try:
        Store().query(misspelt, prefixes=PREFIXES)
    except (SyntaxError, UnicodeError, RuntimeError) as error:
        # The parser goes on to list every character that it would have accepted.
        reason = re.sub(r"(?s): expected one of .{60,}", "", str(error))
        remedy = "check its syntax and prefixes, and that it is a SELECT, ASK, CONSTRUCT or DESCRIBE"
        remedy += " without SERVICE, which would reach outside the run" if places else ""
        raise GraphError(f"the SPARQL is refused ({reason}): {remedy}") from None
    return query


def _column(terms: list[Any]) -> pa.Array:
    """Numbers and truth values where a whole column is such, and otherwise text."""
    bound = [term for term in terms if term is not None]
    readers = {READERS.get(term.datatype.value) if isinstance(term, Literal) else None for term in bound}
    read = float if readers == {int, float} else readers.pop() if len(readers) == 1 else None
    if read:
        with suppress(ValueError, OverflowError):  # a literal need not be what its type says
            return pa.array([None if term is None else read(term.value) for term in terms])
    return pa.array([None if term is None else getattr(term, "value", str(term)) for term in terms], pa.string())
