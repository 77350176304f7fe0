"""Sort a model's errors into kinds, so that the largest can be worked on."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

from causemine.extractor.claim import Claim
from causemine.extractor.evaluation.figures import Outcome
from causemine.extractor.evaluation.matching import ENOUGH_OVERLAP, dice, span_overlap

KINDS = ("missed", "spurious", "wrong_span", "wrong_pair", "wrong_relation_or_status")


def classify_errors(results: Sequence[Outcome]) -> Iterator[tuple[str, Outcome]]:
    """A wrong guess and the label that it was meant for are one error. `results` keeps each sentence's together."""
    for _, group in groupby(results, key=lambda outcome: id(outcome.sentence)):
        members = list(group)
        sentence = members[0].sentence
        missed = [outcome.label for outcome in members if outcome.label and not outcome.guess]
        for guess in (outcome.guess for outcome in members if outcome.guess and not outcome.label):
            near = max(
                filter(lambda label: _touches(label, guess), missed),
                key=lambda label: span_overlap(label, guess),
                default=None,
            )
            if near:
                missed.remove(near)
                kind = "wrong_relation_or_status" if span_overlap(near, guess) >= ENOUGH_OVERLAP else "wrong_span"
            elif any(_touches(label, guess) and not label.vague for label in sentence.claims):
                kind = "wrong_span"  # such as one labelled span cut in two
            else:
                kind = "wrong_pair" if _joins_labelled_spans(guess, sentence.claims) else "spurious"
            yield kind, Outcome(sentence, near, guess)
        yield from (("missed", Outcome(sentence, label, None)) for label in missed)


def _touches(label: Claim, guess: Claim) -> bool:
    return label.cause_span.overlaps(guess.cause_span) and label.effect_span.overlaps(guess.effect_span)


def _joins_labelled_spans(guess: Claim, labels: Sequence[Claim]) -> bool:
    spans = [span for label in labels if not label.vague for span in (label.cause_span, label.effect_span)]
    return any(
        min(dice(guess.sentence, guess.cause_span, one), dice(guess.sentence, guess.effect_span, other))
        >= ENOUGH_OVERLAP
        for one, other in product(spans, spans)
    )
