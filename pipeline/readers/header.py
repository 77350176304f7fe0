"""Finding the header of a CSV file, below any titles, and its separator."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from causemine.pipeline.readers.fields import fold, usual_text_fields

NO_SEPARATOR = "\x1f"  # in a file of one column, people leave commas unquoted
_SNIFFER = csv.Sniffer()
_SNIFFER.preferred = ["\t", ";", "|", ","]  # of several in one line, the rarest in prose
_NUMBER = re.compile(r"[\d\s.,/:-]+")
_LINES_IN_HEADER = 10


@dataclass(frozen=True, slots=True)
class Row:
    at: int  # the index of its first line
    separator: str
    cells: list[str]  # those that are not empty
    names_text: bool


def find_header(lines: Sequence[str], text_fields: Sequence[str]) -> Row:
    """The first row that names a text field, unless it is a title. Failing that, the first row of several cells.

    What stands above the header is not mined, so a row of data that holds the word "text" must never pass for it.
    """
    rows = [_row(lines, at, text_fields) for at in range(len(lines))]
    header = None
    for row in rows:
        if row.names_text and not _is_data(row, rows) and (header is None or _is_title(header, row, lines)):
            header = row
    return header or next((row for row in rows if len(row.cells) > 1), rows[0])


def _is_data(row: Row, rows: list[Row]) -> bool:
    as_wide = [len(above.cells) >= len(row.cells) for above in rows[: row.at]]
    has_values = any(_NUMBER.fullmatch(cell) or cell.endswith(".") for cell in row.cells)
    return (has_values and any(as_wide)) or (len(row.cells) > 1 and as_wide[-2:] == [True, True])


def _is_title(upper: Row, lower: Row, lines: Sequence[str]) -> bool:
    """A title is narrower than the table below it, or only empty lines part the two."""
    between = lines[upper.at + 1 : lower.at]
    if len(upper.cells) >= len(lower.cells):
        return len(upper.cells) == len(lower.cells) and bool(between) and all(map(is_empty, between))
    if len(upper.cells) == 1 and not any(map(is_empty, between)) and re.search(r"\w[,;] ", lines[lower.at]):
        return False  # prose in a file of one column
    header, *below = (len(cells) for cells in csv.reader(lines[lower.at :], delimiter=lower.separator) if cells)
    return 2 * below.count(header) >= max(len(below), 1)


def is_empty(line: str) -> bool:
    return not line.strip(" \t\n,;|")


def _row(lines: Sequence[str], at: int, text_fields: Sequence[str]) -> Row:
    """A name may hold a line break, or a separator other than the file's."""
    joined = accumulate(lines[at : at + _LINES_IN_HEADER]) if re.search(r'(^|[\t;|,])"', lines[at]) else ()
    line = next((text for text in joined if text.count('"') % 2 == 0), lines[at])[: 2**16].rstrip("\n")
    wanted, readings = set(map(fold, text_fields)), []
    for separator in _separators(line):
        split = next(csv.reader(io.StringIO(line), delimiter=separator, skipinitialspace=True), [])
        cells = [cell.strip() for cell in split if cell.strip()]
        names_text = wanted.intersection(map(fold, cells)) if wanted else usual_text_fields(cells)
        readings.append(Row(at, separator, cells, bool(names_text)))
    return max(readings, key=lambda row: row.names_text)


def _separators(line: str) -> Iterator[str]:
    """The likeliest first. Only they are sniffed: in prose, apostrophes and backslashes pass for quotes and escapes."""
    unquoted, left = re.sub(r'"[^"]*"|[\'"\n]', "x", line[:4096]), "".join(_SNIFFER.preferred)
    while any(separator in unquoted for separator in left):
        yield (separator := _SNIFFER.sniff(unquoted, left).delimiter)
        left = left.replace(separator, "")
    yield NO_SEPARATOR
