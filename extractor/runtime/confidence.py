"""From a pair's scores to its reading (relation, status, vague sides) and the chance that the whole claim is right."""

from dataclasses import dataclass

import numpy as np

from causemine.extractor.claim import STATUSES
from causemine.extractor.runtime.cascade import ScoredPairs
from causemine.extractor.tokens import Bools, Floats, Ints

ASSERTED, HEDGED, DENIED = range(len(STATUSES))
SETTLED = 0.75  # below this for the relation, or for denied against stated, the model is torn
HEDGE_DOUBT = 0.35  # calling an assertion hedged is the lesser error


@dataclass(frozen=True, slots=True)
class Readings:
    relation: Ints
    status: Ints
    vague: Bools  # [pairs, 2 sides]
    torn: Bools
    features: dict[str, np.ndarray]
    plain_confidence: np.ndarray

    def confidence(self, calibration: dict[str, float]) -> np.ndarray:
        if not calibration:
            return self.plain_confidence
        return _sigmoid(sum(weight * self.features[name] for name, weight in calibration.items()))


def read_pairs(pairs: ScoredPairs) -> Readings:
    count, exact, in_role = len(pairs.window), pairs.span_scores[:, :, 0], pairs.span_scores[:, :, 1]
    spans_right = np.exp(exact.sum(axis=1))
    features = {
        "bias": np.ones(count),
        "spans_exact": exact.sum(axis=1),
        "weaker_span": np.log(in_role.min(axis=1)),
        "rival_pairs": np.log(np.bincount(pairs.window)[pairs.window]),
        "span_words": np.log(pairs.spans[:, :, 1] - pairs.spans[:, :, 0]).sum(axis=1),
    }
    if pairs.gate_logits.shape[1] > 1:
        features["sentence"] = pairs.gate_logits[:, -1]
    if not pairs.logits.shape[1]:
        first, no = np.zeros(count, dtype=np.int64), np.zeros((count, 2), dtype=bool)
        return Readings(first, first, no, no[:, 0], features, spans_right)

    link, vague = _sigmoid(pairs.logits[:, 0]), _sigmoid(pairs.logits[:, 7:])
    relations, statuses = _softmax(pairs.logits[:, 1:4]), _softmax(pairs.logits[:, 4:7])
    hedged = statuses[:, HEDGED] >= HEDGE_DOUBT * (1 - statuses[:, DENIED])
    status = np.select([statuses[:, DENIED] > 0.5, hedged], [DENIED, HEDGED], ASSERTED)
    relation_right, denial_right = relations.max(axis=1), np.maximum(statuses[:, DENIED], 1 - statuses[:, DENIED])
    vagueness_right = np.maximum(vague, 1 - vague).prod(axis=1)
    plain = link * relation_right * denial_right * vagueness_right * spans_right
    features |= {
        "link": np.log(link),
        "link_logit": pairs.logits[:, 0],
        "meaning": np.log(relation_right * denial_right),
        "vagueness": np.log(vagueness_right),
        "doubt": np.log(1.001 - plain),
    }
    torn = np.minimum(relation_right, denial_right) < SETTLED
    return Readings(relations.argmax(axis=1), status, vague > 0.5, torn, features, plain)


def _sigmoid(logits: np.ndarray | int) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
