"""Finding a record's text, id, title and URL among its fields."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from causemine.pipeline.documents import Document, ReadOptions, Reject
from causemine.pipeline.readers.limits import UnreadableError

# Names as `fold` gives them. An earlier group beats a later one, and two names of one group are ambiguous.
_TEXT_NAMES = (
    "text",
    "abstract abstracttext article articlebody articletext body bodytext content contents documenttext fulltext "
    "maintext narrative pagecontent paragraph paragraphs passage plaintext rawcontent rawtext selftext sentence "
    "sentences textcontent texts transcript",
    "comment comments description doc document message notes review story summary",
)
# The first name that is present wins.
_ID_NAMES = "id docid documentid articleid recordid paperid pmid pmcid doi uuid uid guid identifier"
_TITLE_NAMES = "title headline articletitle documenttitle subject"
_URL_NAMES = "url uri link sourceurl metadata.url meta.url"


@dataclass(frozen=True, slots=True)
class Fields:
    """Which of a record's fields holds what. A name with dots may lead into nested objects."""

    text: tuple[str, ...]
    doc_id: str | None
    title: str | None
    url: str | None
    kept: Mapping[str, str | None]

    def document(self, position: int, record: Mapping[str, Any]) -> Document | Reject:
        parts: list[Any] = []
        for name in self.text:
            value = _value(record, name)
            parts += value if isinstance(value, list) else [value]
        texts = [part for part in parts if part is not None]
        if (parts and not texts) or not all(isinstance(text, str) for text in texts):
            return Reject(position, f"the field {_listed(self.text)} holds no text")
        return Document(
            position,
            as_text(_value(record, self.doc_id)) or str(position),
            "\n\n".join(filter(None, texts)),
            as_text(_value(record, self.title)),
            as_text(_value(record, self.url)),
            {name: as_text(_value(record, field)) for name, field in self.kept.items()},
        )


def to_document(position: int, record: Mapping[str, Any], options: ReadOptions) -> Document | Reject:
    """The document in a record whose fields may differ from those of the one before."""
    try:
        return find_fields(field_names(record), options).document(position, record)
    except UnreadableError as error:
        return Reject(position, str(error))


def field_names(record: Mapping[str, Any], prefix: str = "") -> tuple[str, ...]:
    names = [f"{prefix}{name}" for name in record]
    for name, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 4:
            names += field_names(value, f"{prefix}{name}.")
    return tuple(names)


def find_fields(names: tuple[str, ...], options: ReadOptions) -> Fields:
    """Raises UnreadableError where the text or a field that was asked for is missing or ambiguous."""
    return _find_fields(names, options.text_fields, options.id_field, options.keep_fields)


@lru_cache(maxsize=64)
def _find_fields(
    names: tuple[str, ...], text_fields: Sequence[str], id_field: str | None, keep_fields: Sequence[str]
) -> Fields:
    folded = {fold(name): name for name in reversed(names)}

    def first(wanted: Iterable[str]) -> str | None:
        return next(filter(None, (name if name in names else folded.get(fold(name)) for name in wanted)), None)

    text = [found for name in text_fields if (found := first([name]))] if text_fields else usual_text_fields(names)
    if not text:
        missing = f"no field {_listed(text_fields)}" if text_fields else "no text field"
        raise UnreadableError(f"{missing} among {_listed(names) or 'no fields'}; name one with --text-field")
    if len(text) > 1 and not text_fields:
        raise UnreadableError(f"the text could be in any of {_listed(text)}; name one or more with --text-field")
    if any(names.count(name) > 1 for name in text):
        raise UnreadableError(f"two columns are called {_listed(text)}; rename one")
    doc_id = first([id_field] if id_field else _ID_NAMES.split())
    if id_field and not doc_id:
        raise UnreadableError(f"no field {id_field!r} among {_listed(names)}; correct --id-field")
    kept = {name: first([name]) for name in keep_fields}
    return Fields(tuple(text), doc_id, first(_TITLE_NAMES.split()), first(_URL_NAMES.split()), kept)


def usual_text_fields(names: Iterable[str]) -> list[str]:
    folded = [(fold(name), name) for name in names]
    groups = ([name for key, name in folded if key in group.split()] for group in _TEXT_NAMES)
    return next(filter(None, groups), [])


def names_text_surely(names: Iterable[str]) -> bool:
    """A field such as "description" is the text only for want of a better one."""
    return any(fold(name) not in _TEXT_NAMES[-1].split() for name in usual_text_fields(names))


def fold(name: str) -> str:
    """Makes "Doc ID", "doc_id" and "docId" one name."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def as_text(value: Any) -> str | None:
    """An id or a kept field as a string, which reads the same whichever format it came from."""
    if isinstance(value, str):
        return value.strip() or None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # pandas turns a column of years into floats when one is missing
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _value(record: Any, name: str | None) -> Any:
    if name is None or not isinstance(record, Mapping):
        return None
    if name in record:
        return record[name]
    outer, _, inner = name.partition(".")
    return _value(record.get(outer), inner)


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "")
