"""Cutting a shard into work units. The cuts depend on the input alone, so every worker finds the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from causemine.pipeline.documents import Deferred, Document, ReadOptions, Reject
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.readers import Source, read_records

Record = Document | Reject | Deferred
RECORD_WEIGHT = 50  # so that a unit of empty or rejected records is bounded too


@dataclass
class Cut:
    number: int
    joined: bool = False
    last: bool = False
    input_bytes: int = 0
    records: list[tuple[str, Record]] = field(default_factory=list)  # each with its source


def cut_units(files: list[InputFile], options: ReadOptions, unit_size: int) -> Iterator[Cut]:
    """At least one unit, even of empty files."""
    cut, weight, passed, counted = Cut(0), 0, 0, 0
    for file in files:
        source, name = Source(file.path, options), file.source
        for record in _limited(read_records(source), file.limit):
            # A unit that ends a long document ends with it, so that joined units never chain two of them.
            if weight >= unit_size or (cut.joined and _starts_document(record)):
                cut.input_bytes = max(passed + min(source.bytes_read, file.size) - counted, 0)
                counted += cut.input_bytes
                yield cut
                cut, weight = Cut(cut.number + 1, joined=_continues(record)), 0
            cut.records.append((name, record))
            weight += RECORD_WEIGHT + _size(record)
        passed += file.size
    yield replace(cut, last=True, input_bytes=passed - counted)


def first_documents(files: list[InputFile], options: ReadOptions, limit: int) -> Iterator[InputFile]:
    """The files that hold the first documents of a corpus. The last may get a limit of its own."""
    for file in files:
        if limit == 0:
            return
        found = sum(map(_starts_document, _limited(read_records(file.path, options), limit + 1)))
        yield file if found <= limit else replace(file, limit=limit)
        limit -= min(found, limit)


def _limited(records: Iterator[Record], limit: int | None) -> Iterator[Record]:
    for record in records:
        if limit is not None and _starts_document(record):
            if limit == 0:
                return
            limit -= 1
        yield record


def _continues(record: Record) -> bool:
    return isinstance(record, Document) and record.text_start > 0


def _starts_document(record: Record) -> bool:
    return not isinstance(record, Reject) and not _continues(record)


def _size(record: Record) -> int:
    if isinstance(record, Document):
        return len(record.text)
    return record.size if isinstance(record, Deferred) else len(record.reason)
