"""Parquet, of which only the columns in use are read."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers.fields import find_fields
from causemine.pipeline.readers.limits import MAX_RECORD, TOO_LARGE, UNDECODED
from causemine.pipeline.readers.source import Source, has_undecoded_bytes


def read_parquet(source: Source) -> Iterator[Document | Reject]:
    with source.open() as stream:
        file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        fields = find_fields(tuple(_names(file.schema_arrow)), source.options)
        used = {*fields.text, fields.doc_id, fields.title, fields.url, *fields.kept.values()} - {None}
        batches = file.iter_batches(batch_size=64, columns=sorted(map(str, used)), use_threads=False)
        for position, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
            for name in fields.text:
                if isinstance(record.get(name), bytes):  # older writers store strings as plain bytes
                    record[name] = record[name].decode(source.options.encoding or "utf-8", "surrogateescape")
            document = fields.document(position, record)
            if isinstance(document, Document) and len(document.text) > MAX_RECORD:
                yield Reject(position, TOO_LARGE)
            elif isinstance(document, Document) and has_undecoded_bytes(document.text):
                yield Reject(position, UNDECODED)
            else:
                yield document


def _names(columns: Iterable[pa.Field], prefix: str = "") -> Iterator[str]:
    for column in columns:
        yield prefix + column.name
        if pa.types.is_struct(column.type):
            yield from _names(column.type, f"{prefix}{column.name}.")
