"""Remarks on an answer, such as that it was cut short. They travel in the Arrow table's metadata."""

import json
from collections.abc import Iterable

import pyarrow as pa

KEY = b"causemine.notes"


def with_notes(answer: pa.Table, notes: Iterable[str]) -> pa.Table:
    return answer.replace_schema_metadata({KEY: json.dumps(list(dict.fromkeys(notes)))})


def notes_of(answer: pa.Table) -> list[str]:
    """What a reader should know about a query's answer."""
    return json.loads((answer.schema.metadata or {}).get(KEY, "[]"))
