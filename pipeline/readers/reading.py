"""Running a reader over a file, so that every fault of the input ends as a reject."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from causemine.pipeline.documents import Deferred, Document, ReadOptions, Reject
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.readers.fields import as_text, fold, to_document
from causemine.pipeline.readers.formats import detect_format, load_reader
from causemine.pipeline.readers.limits import TRUNCATED, UnreadableError
from causemine.pipeline.readers.pieces import MAX_PIECE, cut_into_pieces
from causemine.pipeline.readers.source import Source

_SURROGATE = re.compile("[\ud800-\udfff]")


def read_documents(path: str, options: ReadOptions | None = None) -> Iterator[Document | Reject]:
    """The documents and rejects of a file, in order. A long document comes in consecutive pieces."""
    for record in read_records(path, options):
        yield from parse_record(record)


def read_records(path: str | Source, options: ReadOptions | None = None) -> Iterator[Document | Reject | Deferred]:
    """Like read_documents, but leaves costly records to parse_record, so that skipping them is cheap."""
    source = path if isinstance(path, Source) else Source(path, options)
    position = 0
    try:
        reader = load_reader(source.options.format or detect_format(source))
        for record in reader(source):
            if isinstance(record, str):
                record = Document(position + 1, str(position + 1), record)
            elif isinstance(record, Mapping):
                record = to_document(position + 1, record, source.options)
            position = record.position
            if isinstance(record, Deferred):
                yield replace(record, parse=partial(_parse, record, source.options))
            else:
                yield from _in_pieces(finished(record, source.options))
    except MemoryError:
        raise
    except Exception as error:  # each library has errors of its own for bad input
        yield Reject(position + 1, _reason(error), damages_file=True)


def parse_record(record: Document | Reject | Deferred) -> Iterator[Document | Reject]:
    """What an item of read_records stands for in read_documents."""
    return _in_pieces(record.parse() if isinstance(record, Deferred) else record)


def _parse(record: Deferred, options: ReadOptions) -> Document | Reject:
    try:
        return finished(record.parse(), options)
    except MemoryError:
        raise
    except Exception as error:
        return Reject(record.position, _reason(error))


def _in_pieces(record: Document | Reject) -> Iterator[Document | Reject]:
    if isinstance(record, Document) and len(record.text) > MAX_PIECE:
        return cut_into_pieces(record, [record.text])
    return iter([record])


def finished(record: Document | Reject, options: ReadOptions) -> Document | Reject:
    """The record with exactly the kept fields, and with nothing in it that a table cannot store."""
    if isinstance(record, Reject):
        return replace(record, reason=_storable(record.reason))
    meta = {}
    if options.keep_fields:
        offered = {fold(name): value for name, value in record.meta.items()}
        for name in options.keep_fields:
            value = as_text(record.meta.get(name, offered.get(fold(name))))
            meta[name] = value and _storable(value)
    return Document(
        record.position,
        _storable(str(record.doc_id)),
        _storable(record.text),
        record.title and _storable(record.title),
        record.url and _storable(record.url),
        meta,
        record.text_start,
    )


def _storable(text: str) -> str:
    """Lone surrogates break every writer. One character stands in for each, so offsets hold."""
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _reason(error: Exception) -> str:
    if isinstance(error, EOFError):
        return TRUNCATED
    message = _storable(" ".join(str(error).split()))
    if isinstance(error, UnreadableError | PipelineError):
        return message
    if isinstance(error, UnicodeError):
        return f"the file cannot be decoded ({message[:200]}); name its encoding with --encoding"
    if isinstance(error, OSError) and error.filename:
        return f"the file cannot be opened: {error.strerror}"
    return f"damaged or unreadable ({type(error).__name__}: {message[:200]})"
