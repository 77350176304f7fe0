"""Parse prepared windows, and place the patterns' candidates in their words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from causemine.extractor.claim import Span
from causemine.extractor.parsing import load_parser
from causemine.extractor.rules.patterns import Candidate, find_candidates
from causemine.extractor.runtime.prepare import Prepared
from causemine.extractor.tokens import Tokeniser

WINDOWS_AT_ONCE = 512


class Placed(NamedTuple):
    candidate: Candidate
    window: int
    in_words: list[Span]  # the cause and the effect, in the window's words
    in_text: list[Span]  # and in the sentence's code points


def place_candidates(prepared: Prepared, tokeniser: Tokeniser) -> Iterator[Placed]:
    """The tokeniser must be one of whole words. A window's candidates come together."""
    for first in range(0, len(prepared.windows), WINDOWS_AT_ONCE):
        windows = list(_read_windows(prepared, tokeniser, prepared.windows[first : first + WINDOWS_AT_ONCE]))
        # The parser splits the words that it was trained on: "does n't", where ours are "doesn ' t".
        parsed = load_parser().pipe(("".join(words) for words, _ in windows), batch_size=64)
        for window, ((words, offsets), sentence) in enumerate(zip(windows, parsed, strict=True), first):
            starts = [0, *accumulate(map(len, words))]
            for candidate in find_candidates(sentence):
                sides = candidate.cause, candidate.effect
                spans = [Span(bisect_right(starts, s.start_char) - 1, bisect_left(starts, s.end_char)) for s in sides]
                yield Placed(candidate, window, spans, [Span(offsets[a][0], offsets[b - 1][1]) for a, b in spans])


def _read_windows(
    prepared: Prepared, tokeniser: Tokeniser, windows: np.ndarray
) -> Iterator[tuple[list[str], list[list[int]]]]:
    """Each window's words, with one space after those that have any, and their offsets."""
    numbers = np.unique(windows[:, 0]).tolist()
    texts = [prepared.sentences[number] for number in numbers]
    read = dict(zip(numbers, zip(tokeniser.words(texts), tokeniser.word_offsets(texts), strict=True), strict=True))
    for number, start, end in windows[:, :3].tolist():
        inside = slice(start - prepared.bounds[number], end - prepared.bounds[number])
        words, offsets = read[number][0][inside], read[number][1][inside]
        gaps = [*(offsets[1:, 0] > offsets[:-1, 1]).tolist(), False]
        yield [word + " " * gap for word, gap in zip(words, gaps, strict=True)], offsets.tolist()
