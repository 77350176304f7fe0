"""Open files of labelled sentences, and tell their formats apart."""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.errors import ExtractorError
from causemine.extractor.labels.claims import parse_sentence
from causemine.extractor.labels.folders import files_in
from causemine.extractor.labels.label_studio import EXPORT_AS_JSON, is_task, read_tasks
from causemine.extractor.labels.scite import read_scite
from causemine.extractor.labels.spert import spert_to_claims


def read_labels(path: str | Path, *, corpora: str | Path | None = None) -> list[LabelledSentence]:
    """Read a file, or every such file in a folder.

    A record may give `length` in place of `text`. Its id, `corpus/document@offset`, then points into
    `corpora/<corpus>.jsonl.gz`.
    """
    path = Path(path)
    if not path.exists():
        raise ExtractorError(f"no labelled data at {path}: check the path")
    files = files_in(path) if path.is_dir() else [path]
    documents = cache(partial(_documents, corpora))
    sentences: list[LabelledSentence] = []
    for file in files:
        if file.suffix.lower() in (".csv", ".tsv"):
            raise ExtractorError(f"{file} is a table, which is not a format of docs/labels.md: {EXPORT_AS_JSON}")
        try:
            sentences += read_scite(file) if file.suffix.lower() == ".xml" else _read_json(file, documents)
        except (OSError, EOFError, ValueError, zlib.error, ElementTree.ParseError) as error:
            raise ExtractorError(f"cannot read {file} as labelled sentences: {error}") from None
    if not sentences:
        raise ExtractorError(f"{path} holds no labelled sentences: see docs/labels.md for the formats")
    return sentences


def latest(sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """A later round's label of a sentence replaces an earlier one."""
    return list({(s.id, s.text): s for s in sorted(sentences, key=lambda s: s.round)}.values())


def _open(path: Path) -> IO[str]:
    return (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig")  # type: ignore[return-value]


def _read_json(path: Path, documents: Callable[[str], dict[str, str]]) -> Iterator[LabelledSentence]:
    with _open(path) as file:
        content = file.read()
    records: dict[str, Any] = {}
    if content.lstrip().startswith("["):
        records = {f"record {number}": record for number, record in enumerate(json.loads(content), 1)}
    else:
        for number, line in enumerate(content.split("\n"), 1):
            if line.strip():
                with _naming(path, place := f"line {number}"):
                    records[place] = json.loads(line)
    if is_task(next(iter(records.values()), None)):
        yield from read_tasks(path, list(records.values()))
        return
    earlier: dict[tuple[str, str, int], LabelledSentence] = {}
    for place, record in records.items():
        with _naming(path, place):
            sentence = parse_sentence(_as_claims(record, documents), f"{path.name}:{place.split()[1]}")
            if earlier.setdefault((sentence.id, sentence.text, sentence.round), sentence).claims != sentence.claims:
                raise ValueError(f"{sentence.id!r} came before with other claims: give all of them in one record")
        yield sentence


@contextmanager
def _naming(path: Path, place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ExtractorError(f"{path}, {place}: {error} is missing; see docs/labels.md") from None
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise ExtractorError(f"{path}, {place}: {error}") from None


def _as_claims(record: dict[str, Any], documents: Callable[[str], dict[str, str]]) -> dict[str, Any]:
    if "tokens" in record and "claims" not in record:
        return spert_to_claims(record)
    if "annotation_id" in record and "claims" not in record:
        raise ValueError(EXPORT_AS_JSON)
    if "length" in record and "text" not in record:
        if not (place := re.fullmatch(r"[^/]+/(.+)@(\d+)", str(record["id"]))):
            raise ValueError("with `length`, the id must be corpus/document@offset")
        document, offset = place.groups()
        return record | {"text": documents(record["corpus"])[document][int(offset) : int(offset) + record["length"]]}
    return record


def _documents(corpora: str | Path | None, corpus: str) -> dict[str, str]:
    if corpora is None:
        raise ValueError("it points into a corpus, so give that corpus's folder with --corpora")
    with _open(Path(corpora) / f"{corpus}.jsonl.gz") as lines:
        return {str(record["id"]): record["text"] for record in map(json.loads, filter(str.strip, lines))}
