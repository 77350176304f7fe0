"""Read labelled sentences: the claims format (JSON Lines) and the SCITE corpus (XML)."""

import gzip
import json
import re
import warnings
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from causemine.extractor.claim import RELATIONS, SIDES, STATUSES, Claim, LabelledSentence, Span
from causemine.extractor.errors import ExtractorError


def read_labels(path: str | Path, *, corpora: str | Path | None = None) -> list[LabelledSentence]:
    """Read a file, or every such file in a folder.

    A record may give `length` in place of `text`. Its id, `corpus/document@offset`, then points into
    `corpora/<corpus>.jsonl.gz`.
    """
    path = Path(path)
    if not path.exists():
        raise ExtractorError(f"no labelled data at {path}: check the path")
    files = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz"), *path.glob("*.xml")]) if path.is_dir() else [path]
    sentences: list[LabelledSentence] = []
    for file in files:
        try:
            sentences += _read_scite(file) if file.suffix.lower() == ".xml" else _read_claims(file, corpora)
        except (OSError, EOFError, UnicodeError, zlib.error, ElementTree.ParseError) as error:
            raise ExtractorError(f"cannot read {file} as labelled sentences: {error}") from None
    if not sentences:
        raise ExtractorError(f"{path} holds no labelled sentences: give JSON Lines of claims or SCITE XML")
    return sentences


def latest(sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """A later round's label of a sentence replaces an earlier one."""
    return list({(s.id, s.text): s for s in sorted(sentences, key=lambda s: s.round)}.values())


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _read_claims(path: Path, corpora: str | Path | None) -> Iterator[LabelledSentence]:
    @cache
    def documents(corpus: str) -> dict[str, str]:
        if corpora is None:
            raise ValueError("it points into a corpus, so give that corpus's folder with --corpora")
        records = (json.loads(line) for _, line in _lines(Path(corpora) / f"{corpus}.jsonl.gz"))
        return {str(record["id"]): record["text"] for record in records}

    for number, line in _lines(path):
        try:
            record = json.loads(line)
            if "length" in record:
                if not (place := re.fullmatch(r"[^/]+/(.+)@(\d+)", str(record["id"]))):
                    raise ValueError("with `length`, the id must be corpus/document@offset")
                document, offset = place.groups()
                record["text"] = documents(record["corpus"])[document][int(offset) : int(offset) + record["length"]]
            if not isinstance(text := record["text"], str):
                raise ValueError("text must be a string")
            claims = tuple(_parse_claim(text, claim) for claim in record["claims"])
            name, corpus = str(record.get("id", f"{path.name}:{number}")), str(record.get("corpus", "unnamed"))
            sampled, round_ = str(record.get("sampled", "")), max(int(record.get("round", 0)), 0)
        except KeyError as error:
            raise ExtractorError(f"{path}, line {number}: {error} is missing; see docs/training.md") from None
        except (ValueError, TypeError, IndexError) as error:
            raise ExtractorError(f"{path}, line {number}: {error}") from None
        yield LabelledSentence(name, corpus, text, claims, sampled, round_)


def _parse_claim(text: str, claim: dict[str, Any]) -> Claim:
    cause, effect = (Span(*claim[side]) for side in SIDES)
    for span in (cause, effect):
        if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
            raise ValueError(f"the span {list(span)} is blank or outside the text's {len(text)} characters")
    relation, status, vague = claim.get("relation", "causes"), claim.get("status", "asserted"), claim.get("vague", ())
    for value, choices in ((relation, RELATIONS), (status, STATUSES), *((side, SIDES) for side in vague)):
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
    return Claim(text, cause, effect, relation, status, vague=tuple(vague))


def _read_scite(path: Path) -> Iterator[LabelledSentence]:
    for item in ElementTree.parse(path).iter("item"):
        text, marks = "", {}
        for place, part in enumerate(re.split(r"<(/?e\d+)>", item.findtext("sentence", ""))):
            if place % 2:
                marks[part] = len(text)
            else:
                text += part
        try:
            claims = tuple(
                _parse_claim(text, {side: (marks[e], marks[f"/{e}"]) for side, e in zip(SIDES, pair, strict=True)})
                for pair in re.findall(r"\((e\d+),\s*(e\d+)\)", item.get("label", ""))
            )
        except (KeyError, ValueError) as error:
            warnings.warn(f"{path}: item {item.get('id')} is left out, as its markup is broken: {error}", stacklevel=2)
        else:
            yield LabelledSentence(f"{path.stem}/{item.get('id')}", path.stem, text, claims)
