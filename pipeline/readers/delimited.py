"""CSV and TSV, with any usual separator, and with titles or notes above the header."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.readers.fields import Fields, find_fields
from causemine.pipeline.readers.header import NO_SEPARATOR, find_header, is_empty
from causemine.pipeline.readers.limits import MAX_RECORD, TOO_LARGE, UNDECODED, UnreadableError
from causemine.pipeline.readers.source import Source, has_undecoded_bytes

Line = tuple[int, str | None]

_HEADER_WITHIN = 30  # lines that are not empty


def read_delimited(source: Source) -> Iterator[Document | Reject]:
    csv.field_size_limit(MAX_RECORD)
    lines = source.lines()
    top = _top_lines(lines)
    if not top:
        return
    found = find_header([line or "" for _, line in top], source.options.text_fields)
    rows = _rows(chain(top[found.at :], lines), found.separator)
    _, header = next(rows)
    if isinstance(header, str):
        raise UnreadableError(header)
    names = tuple(name.strip() for name in header)
    fields = find_fields(names, source.options)
    for number, row in rows:
        if isinstance(row, str):
            yield Reject(number, row)
        elif row != header and any(map(str.strip, row)):  # files joined with cat repeat their header
            yield _document(number, row, names, fields)


def _document(number: int, row: list[str], names: tuple[str, ...], fields: Fields) -> Document | Reject:
    record = dict(zip(names, row, strict=False))
    if any(map(str.strip, row[len(names) :])) or not all(name in record for name in fields.text):
        return Reject(
            number, f"the row has {len(row)} cells and the header {len(names)}; quote any cell with a separator"
        )
    if any(map(has_undecoded_bytes, row)):
        return Reject(number, UNDECODED)
    return fields.document(number, record)


def _top_lines(lines: Iterator[Line]) -> list[Line]:
    top: list[Line] = []
    filled = size = 0
    for number, line in lines:
        is_filled = line is None or not is_empty(line)
        if is_filled or top:
            top.append((number, line))
        filled, size = filled + is_filled, size + len(line or "")
        if filled == _HEADER_WITHIN or (top and size > 2**16):
            break
    return top


def _rows(lines: Iterator[Line], separator: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, with its cells or the reason why it has none. A stray quote costs only its own line."""
    again: deque[Line] = deque()
    taken: list[Line] = []
    width, may_stray = 0, separator == "\t"  # as the header shows

    def feed() -> Iterator[str]:
        size = 0
        while entry := again.popleft() if again else next(lines, None):
            line = entry[1]
            size = (size if taken else 0) + len(line or "")
            taken.append(entry)
            # Without a bound on the lines that are tried again, a file of stray quotes takes quadratic time.
            if line is None or size > MAX_RECORD or (again and len(taken) > 100):
                raise UnreadableError(TOO_LARGE)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if may_stray and _swallows_tabs(row, taken, width):
                    raise csv.Error("stray quotes")
                if not width:  # a program that quotes a name also quotes its cells
                    width, may_stray = len(row), may_stray and not re.search(r'(^|\t)"', taken[0][1] or "")
                yield taken[0][0], row
                taken.clear()
            return
        except (csv.Error, UnreadableError) as error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            if line is None:
                yield number, TOO_LARGE
            elif "end of data" in str(error) and not line.endswith("\n"):
                raise EOFError from None
            else:
                yield number, _loosely(line.rstrip("\n"), separator)


def _swallows_tabs(row: list[str], lines: list[Line], width: int) -> bool:
    """In TSV with no quoting, two stray quotes pass for one quoted cell. Its first and last line are whole rows."""
    if len(lines) == 1 and len(row) >= width:
        return False
    first, last = (line or "" for _, line in (lines[0], lines[-1]))
    is_indented = len(row) == width and last.startswith("\t")  # a paragraph within a cell
    return first.count("\t") == last.count("\t") == width - 1 > 0 and not is_indented


def _loosely(line: str, separator: str) -> list[str] | str:
    """The cells of a line whose quotes break the rules."""
    if separator in ("\t", NO_SEPARATOR):  # most programs write TSV with no quoting at all
        return line.split("\t")
    try:  # spaces after a closing quote
        tidied = re.sub(rf'" +(?=[{separator}]|$)', '"', line)
        return next(csv.reader([tidied], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return 'a quote in the row is not closed or not doubled; write "" for a quote within a quoted cell'
