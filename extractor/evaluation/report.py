"""All that `causemine evaluate` reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from causemine.extractor.claim import Claim, LabelledSentence
from causemine.extractor.evaluation import measures
from causemine.extractor.evaluation.errors import KINDS, classify_errors
from causemine.extractor.evaluation.figures import (
    Outcome,
    Predictions,
    calibration_error,
    count_matches,
    counts_by,
    outcomes,
)
from causemine.extractor.extractor import Extractor, accepted

THRESHOLDS = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
Figures = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Report:
    overall: dict[str, Any]
    groups: dict[str, Figures]  # by corpus, relation, status, threshold, distance and tag
    errors: list[tuple[str, Outcome]]
    predictions: list[list[Claim]]


def evaluate(
    extractor: Extractor, sentences: Sequence[LabelledSentence], seen: Sequence[LabelledSentence] = ()
) -> Report:
    """With `seen`, the training sentences, the figures are given again without those."""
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
    with_vague = [[claim for claim in claims if claim.confidence >= extractor.min_confidence] for claims in candidates]
    groups |= _paper_groups(sentences, with_vague)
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
    for name in ("triplet", "span", "partial_span"):
        overall |= measures.MEASURES[name](sentences, with_vague).scores(f"{name}_")
    if known := {sentence.letters for sentence in seen}:
        unseen = [place for place, sentence in enumerate(sentences) if sentence.letters not in known]
        overall["unseen_sentences"] = len(unseen)
        for name, measure in measures.MEASURES.items():
            overall[f"unseen_{name}_f1"] = measure([sentences[n] for n in unseen], [with_vague[n] for n in unseen]).f1
    return Report(overall, groups, errors, predictions)


def _paper_groups(sentences: Sequence[LabelledSentence], predictions: Predictions) -> dict[str, Figures]:
    by_distance = {
        name: measures.count_items(partial(measures.triplet_at, distances), sentences, predictions)
        for name, distances in measures.DISTANCES.items()
    }
    confusion = measures.tag_confusion(sentences, predictions)
    by_tag = {tag: measures.count_tag(tag, confusion) for tag in measures.TAG_NAMES}
    return {
        "distance": {name: {"labels": counts.labels, **counts.scores()} for name, counts in by_distance.items()},
        "tag": {
            tag: {"labels": counts.labels, **counts.scores(), **{f"as_{seen}": confusion[tag, seen] for seen in by_tag}}
            for tag, counts in by_tag.items()
        },
    }
