"""JSON Lines, and JSON arrays or indented objects, which are streamed too."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from causemine.pipeline.documents import Document, ReadOptions, Reject
from causemine.pipeline.readers.fields import names_text_surely, to_document
from causemine.pipeline.readers.limits import MAX_DEPTH, MAX_RECORD, TOO_DEEP, TOO_LARGE, UNDECODED, UnreadableError
from causemine.pipeline.readers.source import BLOCK, Source, has_undecoded_bytes

_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line break in a string is still text
_NEXT_TOKEN = re.compile(r"[^\s,\ufeff]")


def read_json_lines(source: Source) -> Iterator[Document | Reject]:
    for number, line in source.lines(json.detect_encoding(source.head)):
        if line is None:
            yield Reject(number, TOO_LARGE)
        elif line := line.strip():
            try:
                value = _DECODER.decode(line.removesuffix(","))
            except RecursionError:
                yield Reject(number, TOO_DEEP)
            except ValueError as error:
                yield Reject(number, _invalid(error))
            else:
                yield _document(number, value, line, source.options)


def read_json(source: Source) -> Iterator[Document | Reject]:
    numbers = count(1)
    with source.open_text(json.detect_encoding(source.head)) as stream:
        for value, written in _values(stream):
            name = _list_of_records(value, written)
            own = _document(0, value, written, source.options) if name is not None else None
            if name is None or (isinstance(own, Document) and not _outranks(value[name][0], value, source.options)):
                yield _document(next(numbers), value, written, source.options)
            elif isinstance(own, Document):
                reason = f"the text could be in the object or in the records of {name[:40]!r}; name its --text-field"
                yield Reject(next(numbers), reason)
            else:
                yield from (to_document(next(numbers), record, source.options) for record in value[name])


def _values(stream: IO[str]) -> Iterator[tuple[Any, str]]:
    """The top-level values, with an array's items in place of the array, each with its JSON."""
    buffer, at, in_array = "", 0, False
    while True:
        token = _NEXT_TOKEN.search(buffer, at)
        if token is None:
            buffer, at = stream.read(BLOCK), 0
            if buffer:
                continue
            if in_array:
                raise EOFError
            return
        at = token.start()
        if token[0] == "[]"[in_array]:
            in_array, at = not in_array, at + 1
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except RecursionError:
            raise UnreadableError(TOO_DEEP) from None
        except ValueError as error:
            held = len(buffer) - at
            # A value that is only cut off by the buffer fails at its very end, or in an open string.
            cut_off = "Unterminated" in str(error) or getattr(error, "pos", 0) > len(buffer) - 16
            if cut_off and held > MAX_RECORD:
                raise UnreadableError(f"{TOO_LARGE}; write the records as an array or as JSON Lines") from None
            if not cut_off:
                raise UnreadableError(_invalid(error, at)) from None
            if not (more := stream.read(min(max(BLOCK, held), MAX_RECORD + 1 - held))):
                raise EOFError from None
            buffer, at = buffer[at:] + more, 0
        else:
            yield value, buffer[at:end]
            at = end


def _list_of_records(value: Any, written: str) -> str | None:
    """Its name, in what may be an API's envelope, such as {"count": 2, "results": [{"text": ...}, ...]}."""
    if not isinstance(value, dict):
        return None
    names = [
        name
        for name, items in value.items()
        if isinstance(items, list) and items and all(isinstance(item, dict) for item in items)
    ]
    return names[0] if len(names) == 1 and not _flaw(value, written) else None


def _outranks(record: dict[str, Any], envelope: dict[str, Any], options: ReadOptions) -> bool:
    """An envelope's own "description" must not hide the texts within it."""
    return not options.text_fields and names_text_surely(record) and not names_text_surely(envelope)


def _document(position: int, value: Any, written: str, options: ReadOptions) -> Document | Reject:
    if flaw := _flaw(value, written):
        return Reject(position, flaw)
    if isinstance(value, str):
        return Document(position, str(position), value)
    if isinstance(value, dict):
        return to_document(position, value, options)
    return Reject(position, f"the record is not a JSON object: {written[:40]!r}")


def _flaw(value: Any, written: str) -> str | None:
    if has_undecoded_bytes(written):
        return UNDECODED
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [item for items in nested for item in items if isinstance(item, dict | list)]
        if not level:
            return None
    return TOO_DEEP


def _invalid(error: ValueError, start: int = 0) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON: {error.msg.removesuffix(' at')} at character {error.pos - start + 1} of the record"
    return f"invalid JSON: {error}"
