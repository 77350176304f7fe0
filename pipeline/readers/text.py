"""Plain text: a file is one document, or each of its lines is."""

from collections.abc import Iterator
from itertools import chain

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers.limits import PARTLY_UNDECODED, TOO_LARGE, UNDECODED
from causemine.pipeline.readers.pieces import cut_into_pieces
from causemine.pipeline.readers.source import Source, has_undecoded_bytes


def read_text(source: Source) -> Iterator[Document | Reject]:
    is_marred = False
    with source.open_text() as stream:
        # Small reads, because one that meets the end of a truncated file gives nothing.
        reads = iter(lambda: stream.read(4096), "")
        blocks = chain([next(reads, "").removeprefix("\ufeff")], reads)
        for piece in cut_into_pieces(Document(1, "1", "", title=source.name), blocks):
            is_marred = is_marred or has_undecoded_bytes(piece.text)
            yield piece
    if is_marred:
        yield Reject(1, PARTLY_UNDECODED)


def read_lines(source: Source) -> Iterator[Document | Reject]:
    for number, line in source.lines():
        if line is None:
            yield Reject(number, TOO_LARGE)
        elif has_undecoded_bytes(line):
            yield Reject(number, UNDECODED)
        elif line.strip():
            yield Document(number, str(number), line.removesuffix("\n"))
