"""The published measures: SCITE's triplets and tags (Li et al. 2021), and exact and partial spans (Saha et al. 2023).

They compare the spans of claims. Relation, status and vagueness play no part.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

from causemine.extractor.claim import SIDES, Claim, LabelledSentence, Span
from causemine.extractor.evaluation.figures import Counts, Predictions, count_matches
from causemine.extractor.scheme.tags import roles_of

WORD = re.compile(r"\w+(?:[-'’]\w+)*|\S")
SPACED_WORD = re.compile(r"\S+")
TAG_NAMES = ("O", "C", "E", "Emb")
DISTANCES = {"1-5": range(6), "6-10": range(6, 11), "over 10": range(11, 1 << 62)}
Items = Callable[[Claim], Iterable[Hashable]]


def count_items(items: Items, sentences: Sequence[LabelledSentence], predictions: Predictions) -> Counts:
    counts = Counts()
    for sentence, predicted in zip(sentences, predictions, strict=True):
        labels, guesses = (
            {item for claim in claims for item in items(claim)} for claims in (sentence.claims, predicted)
        )
        counts.labels += len(labels)
        counts.guesses += len(guesses)
        counts.hits += len(labels & guesses)
    return counts


def triplet(claim: Claim) -> list[tuple[Span, Span]]:
    return [(claim.cause_span, claim.effect_span)]


def spans(claim: Claim) -> list[tuple[str, Span]]:
    return list(zip(SIDES, (claim.cause_span, claim.effect_span), strict=True))


def span_words(claim: Claim) -> list[tuple[str, Span]]:
    """The study's sets come cut into words, and are read with a space between them."""
    words = _words(SPACED_WORD, claim.sentence)
    return [(side, word) for side, span in spans(claim) for word in words if word.overlaps(span)]


def triplet_at(distances: range, claim: Claim) -> list[tuple[Span, Span]]:
    """Neighbouring spans are 1 word apart."""
    first, second = sorted((claim.cause_span, claim.effect_span))
    return triplet(claim) if len(WORD.findall(claim.sentence, first.end, second.start)) + 1 in distances else []


def tag_confusion(sentences: Sequence[LabelledSentence], predictions: Predictions) -> Counter[tuple[str, str]]:
    """Words, by their labelled and their predicted tag."""
    confusion: Counter[tuple[str, str]] = Counter()
    for sentence, predicted in zip(sentences, predictions, strict=True):
        words = _words(WORD, sentence.text)
        confusion.update(zip(_tags(words, sentence.claims), _tags(words, predicted), strict=True))
    return confusion


def count_tag(tag: str, confusion: Counter[tuple[str, str]]) -> Counts:
    labels, guesses = (sum(count for tags, count in confusion.items() if tags[side] == tag) for side in (0, 1))
    return Counts(labels, guesses, confusion[tag, tag])


def _words(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [Span(*word.span()) for word in pattern.finditer(text)]


def _tags(words: Sequence[Span], claims: Sequence[Claim]) -> list[str]:
    roles = roles_of((claim.cause_span, claim.effect_span) for claim in claims)
    return [TAG_NAMES[next((role for span, role in roles.items() if span.overlaps(word)), 0)] for word in words]


MEASURES: dict[str, Callable[[Sequence[LabelledSentence], Predictions], Counts]] = {
    "claim": count_matches,
    "triplet": partial(count_items, triplet),
    "span": partial(count_items, spans),
    "partial_span": partial(count_items, span_words),
}
