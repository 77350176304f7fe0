"""What readers take and give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from causemine.pipeline.errors import UsageError


@dataclass(frozen=True, slots=True)
class Document:
    """A document, or one of the consecutive pieces of a long one, which share all but their text."""

    position: int  # from 1: the line in a file of lines or rows, else the number of the record
    doc_id: str
    text: str
    title: str | None = None
    url: str | None = None
    meta: Mapping[str, str | None] = field(default_factory=dict)  # one entry for each kept field
    text_start: int = 0  # where this piece starts in the whole text


@dataclass(frozen=True, slots=True)
class Reject:
    """Input that cannot be mined."""

    position: int
    reason: str
    damages_file: bool = False  # the rest of the file, from here on, could not be read


@dataclass(frozen=True, slots=True)
class Deferred:
    """A record that is costly to parse, so that only the worker that mines it should do so."""

    position: int
    size: int  # a guess at the length of its text, from the input alone
    parse: Callable[[], Document | Reject]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How to read the inputs. Whatever is left out is found from each file."""

    format: str | Callable[[Any], Iterable[Any]] | None = None  # a format's name, a reader, or "module:reader"
    encoding: str | None = None
    text_fields: Sequence[str] = ()
    id_field: str | None = None
    keep_fields: Sequence[str] = ()

    def __post_init__(self) -> None:
        for option in ("text_fields", "keep_fields"):  # one name must not be taken for its letters
            names = getattr(self, option)
            object.__setattr__(self, option, (names,) if isinstance(names, str) else tuple(names))
        if self.encoding is not None:
            try:
                "".encode(self.encoding)  # also refuses codecs such as base64
            except LookupError:
                raise UsageError(
                    f"--encoding {self.encoding!r} is not a text encoding; try utf-8, utf-16 or windows-1252"
                ) from None
