"""A graph in memory, for NetworkX and rdflib."""

from typing import TYPE_CHECKING

from causemine.graph.exports.subgraph import select_subgraph
from causemine.graph.queries.run import Run
from causemine.graph.queries.tables import Filters, Tables

if TYPE_CHECKING:
    import networkx
    import rdflib


def to_networkx(tables: Tables) -> "networkx.MultiDiGraph":
    import networkx

    part = select_subgraph(tables)
    graph = networkx.MultiDiGraph()
    for batch in tables.database.table(part.concepts).to_arrow_reader():
        graph.add_nodes_from((row.pop("concept"), row) for row in batch.to_pylist())
    for batch in tables.database.table(part.edges).to_arrow_reader():
        graph.add_edges_from((row.pop("cause"), row.pop("effect"), row["relation"], row) for row in batch.to_pylist())
    return graph


def to_rdflib(run: Run, filters: Filters) -> "rdflib.Graph":
    import rdflib

    from causemine.graph.exports.rdf_file import rdf_file

    with rdf_file(run, filters) as file:
        return rdflib.Graph().parse(data=file.read(), format="turtle")
