"""What a reader should know about an answer, such as that it was cut short. It travels in the table's metadata."""

import json
from dataclasses import asdict, dataclass, field

import pyarrow as pa

KEY = b"causemine"


@dataclass(slots=True)
class Notes:
    concepts: list[str] = field(default_factory=list)  # what the query's words were taken to name
    total: int | None = None  # the rows that there would be with no limit, where they were counted
    remarks: list[str] = field(default_factory=list)


def with_notes(answer: pa.Table, notes: Notes) -> pa.Table:
    return answer.replace_schema_metadata({KEY: json.dumps(asdict(notes))})


def notes_of(answer: pa.Table) -> Notes:
    return Notes(**json.loads((answer.schema.metadata or {}).get(KEY, "{}")))
