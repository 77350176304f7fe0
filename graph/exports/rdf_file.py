"""A run's RDF as an open Turtle file."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO

from causemine.graph.exports.subgraph import select_subgraph
from causemine.graph.layout import (
    RDF_FILE,
)
from causemine.graph.queries.run import Run
from causemine.graph.queries.tables import Filters, open_tables
from causemine.graph.rdf import write_rdf


@contextmanager
def rdf_file(run: Run, filters: Filters) -> Iterator[BinaryIO]:
    """The run's own graph.ttl, unless filters call for another or it was deleted to save space."""
    if not any(filters.values()) and (run.folder / RDF_FILE).is_file():
        with (run.folder / RDF_FILE).open("rb") as file:
            yield file
        return
    with TemporaryFile() as written:
        with open_tables(run, filters) as tables:
            write_rdf(tables.database, written, run.base_iri, **select_subgraph(tables)._asdict())
        written.seek(0)
        yield written
