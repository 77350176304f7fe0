"""Plain text: a file is one document, or each of its lines is."""

from collections.abc import Iterator
from itertools import chain

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers.limits import TOO_LARGE
from causemine.pipeline.readers.pieces import cut_into_pieces
from causemine.pipeline.readers.source import BLOCK, Source


def read_text(source: Source) -> Iterator[Document]:
    with source.open_text() as stream:
        first = stream.readline(BLOCK).removeprefix("\ufeff")
        blocks = chain([first], iter(lambda: stream.read(BLOCK), ""))
        yield from cut_into_pieces(Document(1, "1", "", title=source.name), blocks)


def read_lines(source: Source) -> Iterator[Document | Reject]:
    for number, line in source.lines():
        if line is None:
            yield Reject(number, TOO_LARGE)
        elif line.strip():
            yield Document(number, str(number), line.removesuffix("\n"))
