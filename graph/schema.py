"""The tables of a run folder. docs/tables.md explains each column."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

RELATIONS = ("causes", "reduces", "affects")
EDGE_COUNTS = ("mentions", "sentences", "documents", "hedged", "denied")
META_PREFIX = "meta_"
# Small enough that a look-up in a sorted table reads little, large enough to compress well.
ROW_GROUP_ROWS = 16_384

# Doc ids may repeat within a source, so it is the position that tells documents apart.
_DOCUMENT = [
    ("source", pa.string()),
    ("doc_id", pa.string()),
    ("position", pa.int64()),
    ("title", pa.string()),
    ("url", pa.string()),
]
_SENTENCE_SIDE = [
    ("claim_id", pa.string()),
    *_DOCUMENT,
    ("sentence", pa.string()),
    ("sentence_start", pa.int64()),
    ("cause", pa.string()),
    ("cause_start", pa.int64()),
    ("cause_end", pa.int64()),
    ("effect", pa.string()),
    ("effect_start", pa.int64()),
    ("effect_end", pa.int64()),
    ("relation", pa.string()),
    ("status", pa.string()),
    ("confidence", pa.float64()),
]
_GRAPH_SIDE = [
    ("cause_concept", pa.string()),
    ("effect_concept", pa.string()),
    ("effect_wording", pa.string()),
    ("edge_relation", pa.string()),
]

DOCUMENTS = pa.schema([*_DOCUMENT, ("sentences", pa.int64()), ("claims", pa.int64())])
TAGGED = pa.schema([*_SENTENCE_SIDE, ("vague", pa.list_(pa.string())), ("acronyms", pa.map_(pa.string(), pa.string()))])
NAMED = pa.schema([*_SENTENCE_SIDE, *_GRAPH_SIDE])
CLAIMS = NAMED.append(pa.field("edge_id", pa.string()))
EDGES = pa.schema(
    [
        *((name, pa.string()) for name in ("edge_id", "cause", "effect", "relation", "status")),
        *((name, pa.int64()) for name in EDGE_COUNTS),
        ("score", pa.float64()),
        ("strength", pa.float64()),
    ]
)
CONCEPTS = pa.schema(
    [
        *((name, pa.string()) for name in ("concept", "iri", "label")),
        *((name, pa.list_(pa.string())) for name in ("aliases", "broader", "exact_match")),
        *((name, pa.int64()) for name in ("mentions", "in_degree", "out_degree")),
    ]
)
REJECTS = pa.schema([("source", pa.string()), ("position", pa.int64()), ("reason", pa.string())])


def with_meta(schema: pa.Schema, columns: Iterable[str]) -> pa.Schema:
    """The schema with the columns of kept fields, such as "meta_year", after `url`."""
    fields = list(schema)
    place = schema.get_field_index("url") + 1
    return pa.schema([*fields[:place], *(pa.field(name, pa.string()) for name in columns), *fields[place:]])


def write_table(table: pa.Table, file: Any) -> None:
    """Write one Parquet file of a run to a path or an open binary file."""
    pq.write_table(table, file, compression="zstd", row_group_size=ROW_GROUP_ROWS)
