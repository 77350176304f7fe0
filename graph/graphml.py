"""Stream a graph as GraphML."""

from typing import IO

from causemine.graph.database import Connection, text_chunks
from causemine.graph.markup import EDGE_ATTRIBUTES, NODE_ATTRIBUTES, xml_text_sql

_NODE_DATA = {"label": "string", **NODE_ATTRIBUTES}
_EDGE_DATA = {"edge_id": "string", **EDGE_ATTRIBUTES}


def write_graphml(database: Connection, file: IO[bytes], *, edges: str = "edges", concepts: str = "concepts") -> None:
    """Write the rows of the named tables or views. Nodes are named by their concept, and edges by their id."""
    keys = "".join(
        f'<key id="{kind[0]}_{name}" for="{kind}" attr.name="{name}" attr.type="{type_}"/>\n'
        for kind, data in (("node", _NODE_DATA), ("edge", _EDGE_DATA))
        for name, type_ in data.items()
    )
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{keys}<graph edgedefault="directed">\n'.encode()
    )
    node = f"""'<node id="', {xml_text_sql("concept")}, '">', {_data("n", _NODE_DATA)}, '</node>\n'"""
    edge = f"""'<edge id="', edge_id, '" source="', {xml_text_sql("cause")}, '" target="', {xml_text_sql("effect")},
               '">', {_data("e", _EDGE_DATA)}, '</edge>\n'"""
    for query in (f"SELECT concat({node}) FROM {concepts}", f"SELECT concat({edge}) FROM {edges}"):
        file.writelines(text_chunks(database, query))
    file.write(b"</graph>\n</graphml>\n")


def _data(kind: str, data: dict[str, str]) -> str:
    """Arguments for concat(). A null value leaves its element out."""
    values = {name: xml_text_sql(name) if name in ("label", "iri") else name for name in data}
    return ", ".join(f"""'<data key="{kind}_{name}">' || {value} || '</data>'""" for name, value in values.items())
