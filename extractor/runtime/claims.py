"""Turn scored pairs of word spans into claims with code point offsets."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from causemine.extractor.claim import RELATIONS, SIDES, STATUSES, Claim, Span
from causemine.extractor.evaluation.matching import ARTICLES
from causemine.extractor.model import Model
from causemine.extractor.runtime.cascade import ScoredPairs
from causemine.extractor.runtime.confidence import Readings, read_pairs
from causemine.extractor.runtime.prepare import Prepared
from causemine.extractor.scheme.triplets import tag2triplet
from causemine.extractor.tokens import Bools, Tokeniser


def find_claims(model: Model, tokeniser: Tokeniser, prepared: Prepared, pairs: ScoredPairs | None) -> list[list[Claim]]:
    found: list[list[Claim]] = [[] for _ in prepared.sentences]
    for number, _, claim in make_claims(model, tokeniser, prepared, pairs, read_pairs(pairs)) if pairs else ():
        found[number].append(claim)
    return found


def make_claims(
    model: Model, tokeniser: Tokeniser, prepared: Prepared, pairs: ScoredPairs, readings: Readings
) -> Iterator[tuple[int, int, Claim]]:
    """Each claim, after the index of its sentence and that of its pair."""
    decoding, windows = model.recipe.decoding, prepared.windows[pairs.window]
    words_before = np.concatenate([[0], np.cumsum(tokeniser.starts_word[prepared.ids])])
    limits = (
        words_before[windows[:, 1:]] - words_before[prepared.bounds[windows[:, 0]], None]
    )  # in its sentence's words
    spans = pairs.spans[:, :, :2] + limits[:, 0, None, None]
    wanted = (~readings.torn & _belongs_to_window(spans, limits)).tolist()

    numbers, sentence_of = np.unique(windows[:, 0]).tolist(), windows[:, 0].tolist()
    offsets = dict(zip(numbers, tokeniser.word_offsets([prepared.sentences[n] for n in numbers]), strict=True))
    sides = np.concatenate([spans, pairs.spans[:, :, 2:]], axis=2).tolist()
    confidence = readings.confidence(model.tuning.calibration).astype(float).round(4).tolist()
    relation, status, vague = readings.relation.tolist(), readings.status.tolist(), readings.vague.tolist()
    for _, members in groupby(range(len(sides)), key=pairs.window.tolist().__getitem__):
        indices = list(members)
        number = sentence_of[indices[0]]
        text, words = prepared.sentences[number], offsets[number]
        if not decoding.all_pairs:
            chosen = _triplets(text, words, [sides[index] for index in indices])
            indices = [index for index, taken in zip(indices, chosen, strict=True) if taken]
        for index in filter(wanted.__getitem__, indices):
            cause, effect = (
                _in_text(text, words, start, end, decoding.trim_articles) for start, end, _ in sides[index]
            )
            vague_sides = tuple(side for side, is_vague in zip(SIDES, vague[index], strict=True) if is_vague)
            reading = RELATIONS[relation[index]], STATUSES[status[index]]
            yield number, index, Claim(text, cause, effect, *reading, confidence[index], vague_sides)


def _belongs_to_window(spans: np.ndarray, limits: np.ndarray) -> Bools:
    middle = (spans[:, :, 0].min(axis=1) + spans[:, :, 1].max(axis=1) - 1) / 2
    return (limits[:, 2] <= middle) & (middle < limits[:, 3])


def _triplets(text: str, words: np.ndarray, pairs: list[list[list[int]]]) -> list[bool]:
    """Which of one window's pairs, each two of (start, end, role), tag2triplet takes."""
    tagged = sorted({tuple(side) for pair in pairs for side in pair})
    first, last = tagged[0][0], tagged[-1][1]
    chosen = tag2triplet(
        [text[start:end] for start, end in words[first:last].tolist()],
        [Span(start - first, end - first) for start, end, _ in tagged],
        [role for _, _, role in tagged],
    )
    taken = {(tagged[cause], tagged[effect]) for cause, effect in chosen}
    return [(tuple(cause), tuple(effect)) in taken for cause, effect in pairs]


def _in_text(text: str, words: np.ndarray, start: int, end: int, trim_article: bool) -> Span:
    if trim_article and end - start > 1:
        opening = text[words[start, 0] : words[start + 1, 0]]
        start += opening[-1:].isspace() and opening.strip().lower() in ARTICLES  # "A-type" keeps its letter
    last = int(words[end - 1, 1])
    while last < len(text) and unicodedata.combining(text[last]):  # the tokeniser drops a final accent
        last += 1
    return Span(int(words[start, 0]), last)
