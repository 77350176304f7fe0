"""Stream a graph as GraphML."""

import re
from typing import IO

from causemine.graph.database import Connection, sql_text, text_chunks
from causemine.graph.schema import EDGE_COUNTS

_NODE_DATA = {"label": "string", "iri": "string", "mentions": "long", "in_degree": "long", "out_degree": "long"}
_EDGE_DATA = {
    **dict.fromkeys(("edge_id", "relation", "status"), "string"),
    **dict.fromkeys(EDGE_COUNTS, "long"),
    **dict.fromkeys(("score", "strength"), "double"),
}
# XML 1.0 has no way to write these, not even as references.
_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f" + "\ufffe\uffff]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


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
        for chunk in text_chunks(database, query):
            file.write(chunk)
    file.write(b"</graph>\n</graphml>\n")


def xml_text(text: str) -> str:
    """Text for an XML element or a double-quoted attribute. What XML cannot hold becomes U+FFFD."""
    return re.sub(_FORBIDDEN, "\ufffd", text).translate(str.maketrans(_ESCAPES))


def xml_text_sql(column: str) -> str:
    """`xml_text` as SQL."""
    escaped = f"regexp_replace({column}, {sql_text(_FORBIDDEN)}, '\ufffd', 'g')"
    for character, escape in _ESCAPES.items():
        escaped = f"replace({escaped}, chr({ord(character)}), '{escape}')"
    special = sql_text(_FORBIDDEN.replace("]", r'&<>"\t\n\r]'))
    return f"if(regexp_matches({column}, {special}), {escaped}, {column})"


def _data(kind: str, data: dict[str, str]) -> str:
    """Arguments for concat(). A null value leaves its element out."""
    values = {name: xml_text_sql(name) if name in ("label", "iri") else name for name in data}
    return ", ".join(f"""'<data key="{kind}_{name}">' || {value} || '</data>'""" for name, value in values.items())
