"""A graph in memory, for NetworkX and rdflib."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from causemine.graph.exports.subgraph import select_subgraph
from causemine.graph.iris import PREFIXES
from causemine.graph.queries.run import Run
from causemine.graph.queries.tables import Filters, Tables

if TYPE_CHECKING:
    import networkx
    import rdflib

_BATCH = 4096
_UNTYPED = PREFIXES["xsd"] + "string"  # rdflib tells "a" from "a"^^xsd:string


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Millions of new dicts, none of them garbage, would send the collector over all of them again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_no_collecting()
def to_networkx(tables: Tables) -> "networkx.MultiDiGraph":
    import networkx

    part = select_subgraph(tables)
    graph = networkx.MultiDiGraph()
    for batch in tables.database.table(part.concepts).to_arrow_reader(_BATCH):
        graph.add_nodes_from((row.pop("concept"), row) for row in batch.to_pylist())
    for batch in tables.database.table(part.edges).to_arrow_reader(_BATCH):
        for row in batch.to_pylist():
            graph.add_edge(row.pop("cause"), row.pop("effect"), row["relation"], **row)
    return graph


@_no_collecting()
def to_rdflib(run: Run, filters: Filters) -> "rdflib.Graph":
    """Oxigraph parses, which rdflib does slowly, and the triples share their terms."""
    import pyoxigraph
    import rdflib

    from causemine.graph.exports.rdf_file import rdf_file

    @cache
    def term(parsed: Any) -> rdflib.URIRef | rdflib.Literal:
        if isinstance(parsed, pyoxigraph.NamedNode):
            return rdflib.URIRef(parsed.value)
        datatype = parsed.datatype.value
        return rdflib.Literal(parsed.value, datatype=None if datatype == _UNTYPED else datatype)

    graph = rdflib.Graph()
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    with rdf_file(run, filters) as file:
        for quad in pyoxigraph.parse(file, pyoxigraph.RdfFormat.TURTLE):
            graph.store.add((term(quad.subject), term(quad.predicate), term(quad.object)), graph)
    return graph
