"""A run's RDF as an open Turtle file."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO

from causemine.graph.errors import GraphError
from causemine.graph.exports.subgraph import select_subgraph
from causemine.graph.layout import (
    RDF_FILE,
)
from causemine.graph.queries.run import REBUILD, Run
from causemine.graph.queries.tables import Filters, open_tables
from causemine.graph.rdf import write_rdf


@contextmanager
def rdf_file(run: Run, filters: Filters, predicates: Collection[str] | None = None) -> Iterator[BinaryIO]:
    """The run's own graph.ttl, unless only a part is wanted or it was deleted to save space."""
    if predicates is None and not any(filters.values()) and (run.folder / RDF_FILE).is_file():
        with (run.folder / RDF_FILE).open("rb") as file:
            try:
                yield file
            except SyntaxError as error:
                raise GraphError(f"the RDF of {run.folder} is damaged ({error}): {REBUILD}") from None
        return
    with TemporaryFile() as written:
        with open_tables(run, filters) as tables:
            write_rdf(
                tables.database, written, run.base_iri, predicates=predicates, **select_subgraph(tables)._asdict()
            )
        written.seek(0)
        yield written
