"""WikiExtractor's output, which looks like XML but is not: its text is not always escaped."""

import re
from collections.abc import Iterator
from html import unescape

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers.limits import MAX_RECORD, PARTLY_UNDECODED, TOO_LARGE, TRUNCATED
from causemine.pipeline.readers.source import Source, has_undecoded_bytes

_ATTRIBUTE = re.compile(r'\b(id|url|title)="(.*?)"(?= \w+="|>\s*$)')


def read_wikiextractor(source: Source) -> Iterator[Document | Reject]:
    start, size = 0, 0  # the line of the open <doc>, if there is one
    found: dict[str, str] = {}
    lines: list[str] = []
    for number, line in source.lines():
        if line is None:
            size += MAX_RECORD + 1
        elif line.startswith("<doc id="):
            if start:
                yield Reject(start, "the document has no </doc>")
            start, size, lines = number, 0, []
            found = {name: unescape(value) for name, value in _ATTRIBUTE.findall(line[:4096])}
        elif not start:
            if line.strip():
                yield Reject(number, "the line is outside any <doc>")
        elif line.rstrip() != "</doc>":
            size += len(line)
            if size <= MAX_RECORD:
                lines.append(line)
        else:
            text = unescape("".join(lines)).strip()
            document = Document(start, found.get("id") or str(start), text, found.get("title"), found.get("url"))
            yield Reject(start, TOO_LARGE) if size > MAX_RECORD else document
            if size <= MAX_RECORD and has_undecoded_bytes(text):
                yield Reject(start, PARTLY_UNDECODED)
            start = 0
    if start:
        yield Reject(start, TRUNCATED, damages_file=True)
