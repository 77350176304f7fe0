"""What the XML formats share: escaping, and the attributes of nodes and edges with their types."""

import re

from causemine.graph.schema import EDGE_COUNTS
from causemine.graph.sql import sql_text

NODE_ATTRIBUTES = {"iri": "string", "mentions": "long", "in_degree": "long", "out_degree": "long"}
EDGE_ATTRIBUTES = {
    **dict.fromkeys(("relation", "status"), "string"),
    **dict.fromkeys(EDGE_COUNTS, "long"),
    **dict.fromkeys(("score", "strength"), "double"),
}
# XML 1.0 has no way to write these, not even as references.
_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f" + "\ufffe\uffff]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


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
