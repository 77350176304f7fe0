"""A user's own names for concepts, from a CSV file of wording, preferred name and optional IRI."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from causemine.graph.concepts.wordings import normalise
from causemine.graph.errors import GraphError
from causemine.graph.iris import is_iri

_HEADINGS = {
    "wording": r"(wording|alias|synonym|variant|term|phrase)(e?s)?",
    "name": r"(preferred|canonical|pref)([ _-]?(name|label|term))?|name|concept|label",
    "iri": r"iri|uri|url|exact[ _-]?match",
}
_CONFLICTS_TOLD = 3
_SEPARATORS = ",;\t|"
_LAYOUT = "each row needs a wording, a preferred name and optionally an IRI"


@dataclass(frozen=True, slots=True)
class Aliases:
    """Plain data, so that a run can store it as JSON."""

    concepts: dict[str, str] = field(default_factory=dict)  # normalised wording -> concept
    labels: dict[str, str] = field(default_factory=dict)  # concept -> its preferred name as written
    iris: dict[str, list[str]] = field(default_factory=dict)  # concept -> IRIs


def parse_aliases(content: bytes, name: str = "the alias file") -> Aliases:
    """Read an alias file's bytes. `name` stands for it in errors."""
    aliases = Aliases()
    by_name: dict[str, str] = {}  # spellings of one preferred name share the first one's concept
    lines: dict[str, int] = {}
    conflicts: dict[str, str] = {}
    for line, wording, preferred, iri in _entries(content, name):
        if not (wording and preferred):
            raise GraphError(f"{name}, line {line}: {_LAYOUT}")
        if iri and not is_iri(iri):
            raise GraphError(f"{name}, line {line}: {iri!r} is not an IRI: give a full one, such as https://...")
        concept = by_name.setdefault(normalise(preferred), preferred.lower())
        aliases.labels.setdefault(concept, preferred)
        if iri and iri not in aliases.iris.setdefault(concept, []):
            aliases.iris[concept] = sorted([*aliases.iris[concept], iri])
        for text in (wording, preferred):
            key = normalise(text)
            lines.setdefault(key, line)
            if (other := aliases.concepts.setdefault(key, concept)) != concept:
                earlier = f"{aliases.labels[other]!r} on line {lines[key]}"
                conflicts.setdefault(key, f"line {line}: {text!r} stands for {preferred!r} here, and for {earlier}")
    if conflicts:
        raise GraphError(f"{name}, {_tell_conflicts([*conflicts.values()])}")
    return aliases


def _tell_conflicts(conflicts: list[str]) -> str:
    """A real vocabulary has dozens, and nobody should have to meet them one run at a time."""
    if len(conflicts) == 1:
        return f"{conflicts[0]}: keep one of the two"
    return (
        f"{'; '.join(conflicts[:_CONFLICTS_TOLD])}. In all, {len(conflicts):,} wordings have several names: keep one "
        "for each. Wordings are the same if causemine.graph.normalise makes them so"
    )


def _entries(content: bytes, name: str) -> Iterator[tuple[int, str, str, str]]:
    rows = _rows(content, name)
    columns = {"wording": 0, "name": 1, "iri": 2}
    # Rows of one cell above the header are a title.
    start = next((place for place, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    if rows and len(headings := _headings(rows[start][1])) > 1:
        if "wording" not in headings or "name" not in headings:
            raise GraphError(f"{name}, line {rows[start][0]}: name the columns wording, preferred and iri")
        columns, rows = headings, rows[start + 1 :]
    for line, cells in rows:
        found = {role: cells[place] for role, place in columns.items() if place < len(cells)}
        yield line, found.get("wording", ""), found.get("name", ""), found.get("iri", "").strip("<>")


def _headings(cells: list[str]) -> dict[str, int]:
    return {
        role: place
        for place, cell in reversed(list(enumerate(cells)))
        for role, pattern in _HEADINGS.items()
        if re.fullmatch(pattern, cell, re.IGNORECASE)
    }


def _rows(content: bytes, name: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers, under the separator that splits the most of them."""
    import chardet

    def tidy(cell: str) -> str:
        return "".join(filter(str.isprintable, " ".join(cell.split())))

    def split(separator: str) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, list(map(tidy, row))) for row in reader)
        return [(line, cells) for line, cells in rows if any(cells)]

    try:
        guess = chardet.detect(content, include_encodings=["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
        if content and guess["encoding"] is None:
            raise ValueError("it is not text")
        text = content.decode(guess["encoding"] or "utf-8")
        return max(map(split, reversed(_SEPARATORS)), key=lambda rows: sum(len(cells) > 1 for _, cells in rows))
    except (ValueError, csv.Error) as error:
        raise GraphError(f"cannot read {name}: {error}; save it as CSV in UTF-8") from None
