"""All that `causemine evaluate` reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from causemine.extractor.claim import Claim, LabelledSentence
from causemine.extractor.evaluation.errors import KINDS, classify_errors
from causemine.extractor.evaluation.figures import Outcome, calibration_error, count_matches, counts_by, outcomes
from causemine.extractor.extractor import Extractor, accepted

THRESHOLDS = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Report:
    overall: dict[str, Any]
    groups: dict[str, dict[str, dict[str, float]]]  # by corpus, relation, status and threshold
    errors: list[tuple[str, Outcome]]
    predictions: list[list[Claim]]


def evaluate(extractor: Extractor, sentences: Sequence[LabelledSentence]) -> Report:
    candidates = extractor.candidates(sentence.text for sentence in sentences)
    predictions = accepted(candidates, extractor.min_confidence)
    results = list(outcomes(sentences, predictions))
    groups = {
        field: {value: counts.figures() for value, counts in counts_by(field, results).items()}
        for field in ("corpus", "relation", "status")
    }
    groups["threshold"] = {
        str(least): count_matches(sentences, accepted(candidates, least)).figures() for least in THRESHOLDS
    }
    errors = list(classify_errors(results))
    kinds = Counter(kind for kind, _ in errors)
    flawed = {id(outcome.sentence) for _, outcome in errors}
    statuses = Counter(
        (result.label.status, result.guess.status) for result in results if result.label and result.guess
    )
    hedges = statuses["hedged", "hedged"] + statuses["hedged", "asserted"]
    overall = {
        "sentences": len(sentences),
        "min_confidence": extractor.min_confidence,
        **count_matches(sentences, predictions).figures(),
        "sentences_right": 1 - len(flawed) / max(len(sentences), 1),
        "calibration_error": calibration_error(results),
        "hedges_kept": statuses["hedged", "hedged"] / hedges if hedges else None,
        "denials_stated": sum(
            bool(error.label and error.guess and error.label.status == "denied" != error.guess.status)
            for _, error in errors
        ),
        **{kind: kinds[kind] for kind in KINDS},
    }
    return Report(overall, groups, errors, predictions)
