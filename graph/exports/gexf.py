"""Stream a graph as GEXF, for Gephi."""

from pathlib import Path

from causemine.graph.database import text_chunks
from causemine.graph.exports.subgraph import Subgraph
from causemine.graph.markup import EDGE_ATTRIBUTES, NODE_ATTRIBUTES, xml_text_sql
from causemine.graph.queries.tables import Tables

ATTRIBUTES = {"node": NODE_ATTRIBUTES, "edge": EDGE_ATTRIBUTES}


def write_gexf(tables: Tables, part: Subgraph, path: Path) -> None:
    """An edge's weight is its score. Its kind keeps Gephi from merging the relations of one pair."""
    concept, cause, effect = map(xml_text_sql, ("concept", "cause", "effect"))
    starts = {
        "node": f"""'<node id="', {concept}, '" label="', {concept}, '">'""",
        "edge": f"""'<edge id="', edge_id, '" source="', {cause}, '" target="', {effect}, '" kind="', relation,
                    '" label="', relation, '" weight="', score, '">'""",
    }
    with path.open("wb") as file:
        file.write(
            b'<?xml version="1.0" encoding="UTF-8"?>\n<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        )
        file.write(b'<graph defaultedgetype="directed" mode="static">\n')
        for kind, attributes in ATTRIBUTES.items():
            declared = (
                f'<attribute id="{kind}_{name}" title="{name}" type="{type_}"/>' for name, type_ in attributes.items()
            )
            file.write(f'<attributes class="{kind}">{"".join(declared)}</attributes>\n'.encode())
        for kind, table in (("node", part.concepts), ("edge", part.edges)):
            file.write(f"<{kind}s>\n".encode())
            query = (
                f"SELECT concat({starts[kind]}, '<attvalues>', {_values(kind)}, '</attvalues></{kind}>\n') FROM {table}"
            )
            file.writelines(text_chunks(tables.database, query))
            file.write(f"</{kind}s>\n".encode())
        file.write(b"</graph>\n</gexf>\n")


def _values(kind: str) -> str:
    """Arguments for concat(). A null value leaves its element out."""
    return ", ".join(
        f"""'<attvalue for="{kind}_{name}" value="' || {xml_text_sql(name) if name == "iri" else name} || '"/>'"""
        for name in ATTRIBUTES[kind]
    )
