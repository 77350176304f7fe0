"""Trying the reading options on the start of the inputs, to catch a mistyped one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from causemine.pipeline.documents import Deferred, Document, ReadOptions, Reject
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.readers import read_records

RECORDS_TRIED = 1000  # of each file


def refusal(file: InputFile, reading: ReadOptions) -> str | None:
    """The first reason, if the file starts with nothing but rejects."""
    reason = None
    for record in _start_of(file, reading):
        if not isinstance(record, Reject):
            return None
        reason = reason or record.reason
    return reason


def unseen_text_fields(files: list[InputFile], reading: ReadOptions) -> list[str]:
    """A record needs only one of several text fields, so no reject would tell of a misspelt one."""
    unseen = list(reading.text_fields) if len(reading.text_fields) > 1 else []
    showing = replace(reading, keep_fields=reading.text_fields)
    for record in (record for file in files for record in _start_of(file, showing)) if unseen else ():
        if isinstance(record, Document) and not (unseen := [name for name in unseen if not record.meta[name]]):
            break
    return unseen


def _start_of(file: InputFile, reading: ReadOptions) -> Iterator[Document | Reject | Deferred]:
    return islice(read_records(file.path, reading), RECORDS_TRIED)
