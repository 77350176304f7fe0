"""Tagging one work unit: records in, rows out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from time import perf_counter
from typing import Any

import pyarrow as pa

from causemine.graph.concepts.acronyms import acronyms_in, find_acronyms
from causemine.graph.schema import META_PREFIX, TAGGED
from causemine.pipeline.documents import Document, Reject
from causemine.pipeline.language import is_english
from causemine.pipeline.readers import parse_record
from causemine.pipeline.run.unit_files import FAULTS, PIECES, Unit, with_fields
from causemine.pipeline.sentences import MAX_SENTENCE, split_sentences
from causemine.pipeline.tagging.cutting import Record
from causemine.pipeline.tagging.taggers import Found, Tagger

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    start: int  # in the whole document
    place: Row  # the columns that tell its document
    acronyms: dict[str, str]


def tag_records(
    records: Iterable[tuple[str, Record]], tag: Tagger, *, kept_fields: Sequence[str] = (), keep_text: bool = False
) -> Unit:
    started = perf_counter()
    parsed = [(source, item) for source, record in records for item in parse_record(record)]
    read = perf_counter()
    pieces: list[Row] = []
    rejects: list[Row] = []
    sentences: list[_Sentence] = []
    for source, item in parsed:
        if isinstance(item, Reject):
            rejects.append(_reject(source, item))
        else:
            pieces.append(_split(source, item, sentences, rejects) | {"text": item.text if keep_text else None})
    split = perf_counter()
    found = tag([sentence.text for sentence in sentences]) if sentences else []
    tagged = perf_counter()
    tables = (
        pa.Table.from_pylist(pieces, with_fields(PIECES, kept_fields)),
        pa.Table.from_pylist([_claim(sentences[c.sentence], c) for c in found], with_fields(TAGGED, kept_fields)),
        pa.Table.from_pylist(rejects, FAULTS),
    )
    seconds = {"read": read - started, "split": split - read, "model": tagged - split, "rows": perf_counter() - tagged}
    return Unit(*tables, seconds)


def _split(source: str, piece: Document, sentences: list[_Sentence], rejects: list[Row]) -> Row:
    """Add a piece's sentences to the list, and give its own row."""
    place: Row = {"source": source} | {key: getattr(piece, key) for key in ("doc_id", "position", "title", "url")}
    place |= {META_PREFIX + name: value for name, value in piece.meta.items()}
    english, before = is_english(piece.text), len(sentences)
    acronyms = find_acronyms(piece.text) if english else {}
    for start, end in split_sentences(piece.text) if english else ():
        if end - start <= MAX_SENTENCE:
            sentences.append(_Sentence(piece.text[start:end], piece.text_start + start, place, acronyms))
        else:
            reason = (
                f"the sentence at character {piece.text_start + start} is longer than the limit of {MAX_SENTENCE:,}"
            )
            rejects.append(_reject(source, Reject(piece.position, reason)))
    extent = {"text_start": piece.text_start, "characters": len(piece.text), "sentences": len(sentences) - before}
    return place | extent | {"english": english, "acronyms": acronyms}


def _claim(sentence: _Sentence, found: Found) -> Row:
    spans = {
        key: sentence.start + getattr(found, key) for key in ("cause_start", "cause_end", "effect_start", "effect_end")
    }
    identity = "\0".join(map(str, (sentence.place["source"], sentence.place["position"], *spans.values())))
    return {
        **sentence.place,
        **spans,
        "claim_id": blake2b(identity.encode(), digest_size=12).hexdigest(),
        "sentence": sentence.text,
        "sentence_start": sentence.start,
        "cause": sentence.text[found.cause_start : found.cause_end],
        "effect": sentence.text[found.effect_start : found.effect_end],
        "relation": found.relation,
        "status": found.status,
        "confidence": found.confidence,
        "vague": found.vague,
        "acronyms": acronyms_in(sentence.text, sentence.acronyms) if sentence.acronyms else {},
    }


def _reject(source: str, reject: Reject) -> Row:
    return {"source": source, "position": reject.position, "reason": reject.reason, "damages_file": reject.damages_file}
