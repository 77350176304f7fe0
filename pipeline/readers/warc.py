"""Web archives: pages in WARC files, and their text in Common Crawl's WET files."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from causemine.pipeline.documents import Deferred, Document, Reject
from causemine.pipeline.readers.limits import MAX_RECORD, TOO_LARGE, TRUNCATED, UnreadableError
from causemine.pipeline.readers.source import BLOCK, Source
from causemine.pipeline.readers.web_page import decode, defer_page

_MAX_HEADERS = 2**20
_WRONG_LENGTH = "no WARC record starts where one should: the file is cut off, or a Content-Length in it is wrong"


class _GuardedStream:
    """warcio takes an EOFError for the archive's end, and reads a header of any length."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.allowance = _MAX_HEADERS
        self.tail = b""

    def read(self, size: int = BLOCK) -> bytes:
        try:
            block = self._stream.read1(size)  # type: ignore[attr-defined]
        except EOFError:
            raise UnreadableError(TRUNCATED) from None
        self.allowance -= len(block)
        if self.allowance < 0:
            raise UnreadableError("a record's headers are larger than the limit of 1 MB")
        self.tail = (self.tail + block[-4:])[-4:]
        return block


def read_warc(source: Source) -> Iterator[Document | Reject | Deferred]:
    with source.open() as opened:
        stream = _GuardedStream(opened)
        records = WARCIterator(stream)
        records.INC_RECORD = ""  # it would print a warning; the count of such errors is checked below
        for position, record in enumerate(_checked(records), 1):
            if not record.length and record.rec_headers.get_header("Content-Length") != "0":
                raise EOFError
            stream.allowance = record.length + _MAX_HEADERS
            found = _read_record(position, record, source.options.encoding)
            while record.raw_stream.read(BLOCK):
                pass
            if record.raw_stream.limit:
                raise EOFError
            if found:
                yield found
            stream.allowance = _MAX_HEADERS
            records.read_to_end()
            if records.err_count:
                raise UnreadableError(_WRONG_LENGTH)
        # warcio also stops quietly where a record has its headers and no body.
        if records.next_line or (stream.tail and not stream.tail.endswith(b"\n")):
            raise EOFError


def _checked(records: WARCIterator) -> Iterator[ArcWarcRecord]:
    try:
        yield from records
    except ArchiveLoadFailed:
        raise UnreadableError(_WRONG_LENGTH) from None


def _read_record(position: int, record: ArcWarcRecord, encoding: str | None) -> Document | Reject | Deferred | None:
    """None for a crawler's own records, such as requests and logs."""
    headers, http = record.rec_headers, record.http_headers
    url = headers.get_header("WARC-Target-URI") or ""
    if record.rec_type not in ("response", "conversion", "resource") or url.startswith(("metadata:", "dns:", "urn:")):
        return None
    if http and not http.get_statuscode().startswith("2"):
        return Reject(position, f"{url} was answered with HTTP status {http.get_statuscode()}")
    kind, _, parameters = ((http or headers).get_header("Content-Type") or "text/html").lower().partition(";")
    if "html" not in kind and kind.strip() != "text/plain":
        return Reject(position, f"{url} is {kind}, not a web page")
    body = record.content_stream().read(MAX_RECORD + 1)
    if len(body) > MAX_RECORD:
        return Reject(position, TOO_LARGE)
    meta = {"date": headers.get_header("WARC-Date")}
    document = Document(position, headers.get_header("WARC-Record-ID") or str(position), "", None, url or None, meta)
    encoding = encoding or parameters.partition("charset=")[2].strip("\"'; ") or None
    if "html" in kind:
        return defer_page(document, body, encoding)
    return replace(document, text=decode(body, encoding))
