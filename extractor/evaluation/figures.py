"""Precision, recall and F1 of claims, whole and in parts, and how well confidence is calibrated."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from causemine.extractor.claim import Claim, LabelledSentence
from causemine.extractor.evaluation.matching import match_claims

Predictions = Sequence[Sequence[Claim]]
CALIBRATION_BINS = 5


@dataclass(frozen=True, slots=True)
class Outcome:
    """A label and the guess that matches it, or either alone."""

    sentence: LabelledSentence
    label: Claim | None
    guess: Claim | None
    exact: bool = False


@dataclass(slots=True)
class Counts:
    labels: int = 0
    guesses: int = 0
    hits: int = 0
    exact: int = 0

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(self.labels + self.guesses, 1)

    def scores(self, prefix: str = "") -> dict[str, float]:
        precision, recall = self.hits / max(self.guesses, 1), self.hits / max(self.labels, 1)
        return {f"{prefix}precision": precision, f"{prefix}recall": recall, f"{prefix}f1": self.f1}

    def figures(self) -> dict[str, float]:
        return {"labels": self.labels, **self.scores(), "exact_f1": 2 * self.exact / max(self.labels + self.guesses, 1)}

    def add(self, outcome: Outcome, *, label: bool = True, guess: bool = True) -> None:
        label, guess = label and outcome.label is not None, guess and outcome.guess is not None
        self.labels += label
        self.guesses += guess
        self.hits += label and guess
        self.exact += label and guess and outcome.exact


def outcomes(sentences: Sequence[LabelledSentence], predictions: Predictions) -> Iterator[Outcome]:
    """Claims with a vague side count on neither side."""
    for sentence, predicted in zip(sentences, predictions, strict=True):
        labels, guesses = ([claim for claim in claims if not claim.vague] for claims in (sentence.claims, predicted))
        matches = match_claims(labels, guesses)
        for overlap, label, guess in matches:
            exact = overlap == 1 and labels[label].status == guesses[guess].status
            yield Outcome(sentence, labels[label], guesses[guess], exact)
        found, used = {match.label for match in matches}, {match.guess for match in matches}
        yield from (Outcome(sentence, label, None) for place, label in enumerate(labels) if place not in found)
        yield from (Outcome(sentence, None, guess) for place, guess in enumerate(guesses) if place not in used)


def count_matches(sentences: Sequence[LabelledSentence], predictions: Predictions) -> Counts:
    counts = Counts()
    for outcome in outcomes(sentences, predictions):
        counts.add(outcome)
    return counts


def counts_by(field: str, results: Sequence[Outcome]) -> dict[str, Counts]:
    """By `corpus`, `relation` or `status`. A hit must agree in the field, so a lost hedge is a miss for `hedged`."""
    groups: dict[str, Counts] = defaultdict(Counts)
    for outcome in results:
        of_label, of_guess = (
            claim and getattr(outcome.sentence if field == "corpus" else claim, field)
            for claim in (outcome.label, outcome.guess)
        )
        for value in {of_label, of_guess} - {None}:
            groups[str(value)].add(outcome, label=value == of_label, guess=value == of_guess)
    return dict(sorted(groups.items()))


def calibration_error(results: Sequence[Outcome]) -> float:
    """The mean distance between confidence and the share right, over equal-width bins weighted by their claims."""
    judged = [(outcome.guess.confidence, outcome.label is not None) for outcome in results if outcome.guess]
    confidence, right = np.array(judged, dtype=float).reshape(-1, 2).T
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / max(len(judged), 1))
