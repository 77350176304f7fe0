"""What is inside a committed work unit: a Parquet file of one row, with a list of records in each column."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from causemine.graph.schema import DOCUMENTS, META_PREFIX, REJECTS, TAGGED, with_meta
from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError

# One row for each piece of a document. Most documents are one piece.
PIECES = pa.schema(
    [
        *(field for field in DOCUMENTS if field.name != "claims"),
        ("text_start", pa.int64()),
        ("characters", pa.int64()),
        ("english", pa.bool_()),
        TAGGED.field("acronyms"),
        ("text", pa.string()),  # null without --keep-text
    ]
)
FAULTS = REJECTS.append(pa.field("damages_file", pa.bool_()))
PARTS = ("pieces", "claims", "rejects")


@dataclass(frozen=True, slots=True)
class Unit:
    pieces: pa.Table
    claims: pa.Table  # the tagger's full output
    rejects: pa.Table
    seconds: dict[str, float]  # that its worker spent, by stage


def with_fields(schema: pa.Schema, kept_fields: Iterable[str]) -> pa.Schema:
    return with_meta(schema, [META_PREFIX + name for name in kept_fields])


def write_unit(path: str, unit: Unit) -> None:
    tables = [getattr(unit, part) for part in PARTS]
    lists = [pa.LargeListArray.from_arrays([0, len(table)], _records(table)) for table in tables]
    file = pa.BufferOutputStream()
    row = pa.table(lists, names=PARTS, metadata={"seconds": json.dumps(unit.seconds)})
    pq.write_table(row, file, compression="zstd", write_statistics=False, write_page_checksum=True)
    storage.write(path, memoryview(file.getvalue()))


def read_unit(path: str) -> Unit:
    content = storage.read(path)
    try:
        row = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read(use_threads=False)
    except (pa.ArrowException, OSError):
        raise PipelineError(f"{path} is damaged: delete it, and mine the run's inputs again") from None
    pieces, claims, rejects = (pa.Table.from_struct_array(row[part].chunk(0).values) for part in PARTS)
    return Unit(pieces, claims, rejects, json.loads(row.schema.metadata[b"seconds"]))


def _records(table: pa.Table) -> pa.StructArray:
    return pa.StructArray.from_arrays([column.combine_chunks() for column in table.columns], fields=table.schema)
