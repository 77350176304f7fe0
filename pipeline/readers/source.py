"""An input file as bytes or as text, whatever its storage, compression and encoding."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO

from causemine.pipeline import storage
from causemine.pipeline.documents import ReadOptions
from causemine.pipeline.readers.decompression import COMPRESSED_ENDING, decompress
from causemine.pipeline.readers.limits import MAX_RECORD, UnreadableError

BLOCK = 2**16
_UNDECODED = re.compile("[\udc80-\udcff]")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Source:
    """One input file, as a reader gets it."""

    def __init__(self, path: str, options: ReadOptions | None = None) -> None:
        self.path = str(path)
        self.options = options or ReadOptions()
        self._raw: IO[bytes] | None = None
        self._closed_at = 0

    @property
    def bytes_read(self) -> int:
        """How far reading has come in the file as it is stored, for a progress bar."""
        return self._closed_at if self._raw is None or self._raw.closed else self._raw.tell()

    @property
    def name(self) -> str:
        """The file's name without its folder and its compression ending."""
        return COMPRESSED_ENDING.sub("", re.split(r"[/\\]", self.path)[-1])

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes. Reading past the cut of a truncated file raises EOFError."""
        with storage.open_stream(self.path) as raw:
            magic = raw.read(10)
            raw.seek(0)
            if len(magic) < 10 and COMPRESSED_ENDING.search(self.path):
                raise EOFError
            with decompress(raw, magic) as stream:
                self._raw = raw
                try:
                    yield stream
                finally:
                    self._raw = None
                    self._closed_at = self._closed_at if raw.closed else raw.tell()

    @contextmanager
    def open_text(self, encoding: str | None = None) -> Iterator[IO[str]]:
        """The text, with every line ending as "\\n". A byte that does not decode becomes a lone surrogate."""
        encoding = self.options.encoding or encoding or detect_encoding(self._telling_sample())
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            try:
                yield text
            finally:
                text.detach()  # or it would close the stream whenever it is collected

    @cached_property
    def head(self) -> bytes:
        """The first bytes, to tell the format by."""
        head = b""
        with suppress(Exception):  # the reader meets the damage again, after the documents before it
            for block in self.blocks():
                head += block
                if len(head) >= 8192:
                    break
        return head or next(self.blocks(), b"")

    def blocks(self) -> Iterator[bytes]:
        """The bytes in blocks, with all that can be had before the damage in a damaged file."""
        with self.open() as stream:
            while block := stream.read1(BLOCK):  # type: ignore[attr-defined]
                yield block

    def read(self, limit: int = MAX_RECORD) -> bytes:
        """All the bytes of a file that is a single record."""
        with self.open() as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise UnreadableError(f"the file is larger than its format's limit of {limit >> 20} MB")
        return content

    def lines(self, encoding: str | None = None) -> Iterator[tuple[int, str | None]]:
        """Numbered lines with their endings. One past the size limit is None, and is never held in memory."""
        with self.open_text(encoding) as stream:
            number = 0
            while line := stream.readline(MAX_RECORD + 1):
                number += 1
                if len(line) <= MAX_RECORD:
                    yield number, line.removeprefix("\ufeff")  # files joined with cat have a BOM in mid-file
                    continue
                while line and not line.endswith("\n"):
                    line = stream.readline(BLOCK)
                yield number, None

    def _telling_sample(self) -> bytes:
        """The first stretch that is not plain ASCII, since ASCII reads the same in UTF-8 and Windows-1252."""
        sample = b""
        with suppress(Exception):
            for block in self.blocks():
                if sample or not block.isascii() or b"\0" in block:
                    sample += block
                if len(sample) > BLOCK:
                    break
        return sample


def detect_encoding(sample: bytes) -> str:
    import chardet

    return chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"] or "utf-8"


def has_undecoded_bytes(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))
