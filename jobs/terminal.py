"""Print results. Users' text stays text: it cannot move the cursor or reorder a line."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with control characters written as escapes."""
    return _escape_controls(re.sub(r"\s+", " ", text))


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    for row in rows:
        print(_escape_controls(json.dumps(row, ensure_ascii=False, default=str)))


def format_table(header: Sequence[str], rows: Iterable[Sequence[Any]], *, digits: int = 2) -> str:
    cells = [
        [f"{value:.{digits}f}" if isinstance(value, float) else printable(str(value)) for value in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *cells))


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def drop_output() -> None:
    """For when the reader of a pipe has left. Python's last flush would otherwise complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _escape_controls(text: str) -> str:
    return CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
