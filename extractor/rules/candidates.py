"""Parse prepared windows, and place the patterns' candidates in their words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from causemine.extractor.claim import Span
from causemine.extractor.parsing import load_parser
from causemine.extractor.rules.patterns import Candidate, find_candidates
from causemine.extractor.runtime.prepare import Prepared, window_words
from causemine.extractor.tokens import Ints, Tokeniser


class Placed(NamedTuple):
    candidate: Candidate
    window: int
    in_words: list[Span]  # the cause and the effect, in the window's words
    in_text: list[Span]  # and in the sentence's code points


def place_candidates(prepared: Prepared, tokeniser: Tokeniser) -> Iterator[Placed]:
    """The tokeniser must be one of whole words. A window's candidates come together."""
    windows = [_spaced(*window) for window in window_words(prepared, tokeniser)]
    # The parser splits the words that it was trained on: "does n't", where ours are "doesn ' t".
    parsed = load_parser().pipe(("".join(words) for words, _ in windows), batch_size=64)
    for window, ((words, offsets), sentence) in enumerate(zip(windows, parsed, strict=True)):
        starts = [0, *accumulate(map(len, words))]
        for candidate in find_candidates(sentence):
            sides = candidate.cause, candidate.effect
            spans = [Span(bisect_right(starts, s.start_char) - 1, bisect_left(starts, s.end_char)) for s in sides]
            yield Placed(candidate, window, spans, [Span(offsets[a][0], offsets[b - 1][1]) for a, b in spans])


def _spaced(words: list[str], offsets: Ints) -> tuple[list[str], list[list[int]]]:
    """With one space after the words that have any."""
    gaps = [*(offsets[1:, 0] > offsets[:-1, 1]).tolist(), False]
    return [word + " " * gap for word, gap in zip(words, gaps, strict=True)], offsets.tolist()
