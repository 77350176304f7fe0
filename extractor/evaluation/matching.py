"""When a predicted claim counts as a labelled one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from causemine.extractor.claim import Claim, Span

ARTICLES = frozenset({"a", "an", "the"})
WORD = re.compile(r"\w+")
ENOUGH_OVERLAP = 0.5


class Match(NamedTuple):
    overlap: float
    label: int
    guess: int


def counts_as_word(word: str) -> bool:
    return bool(WORD.match(word)) and word.lower() not in ARTICLES


def dice(text: str, one: Span, other: Span) -> float:
    """The share of words that two spans have in common, articles aside."""
    if not one.overlaps(other):
        return 0.0
    words = [Span(*word.span()) for word in WORD.finditer(text) if counts_as_word(word[0])]
    first, second = ({word for word in words if word.overlaps(span)} for span in (one, other))
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def span_overlap(label: Claim, guess: Claim) -> float:
    text = label.sentence
    return min(dice(text, label.cause_span, guess.cause_span), dice(text, label.effect_span, guess.effect_span))


def same_meaning(label: Claim, guess: Claim) -> bool:
    return label.relation == guess.relation and (label.status == "denied") == (guess.status == "denied")


def match_claims(labels: Sequence[Claim], guesses: Sequence[Claim]) -> list[Match]:
    """Pair labels with guesses one to one, closest first."""
    options = [
        Match(span_overlap(label, guess), label_index, guess_index)
        for label_index, label in enumerate(labels)
        for guess_index, guess in enumerate(guesses)
        if same_meaning(label, guess)
    ]
    matches: list[Match] = []
    for option in sorted(options, reverse=True):
        taken = any(option.label == match.label or option.guess == match.guess for match in matches)
        if option.overlap >= ENOUGH_OVERLAP and not taken:
            matches.append(option)
    return matches
