"""Fit an exit's confidence, threshold and gates on sentences that the network was not trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from causemine.extractor.claim import Claim, LabelledSentence
from causemine.extractor.evaluation.matching import match_claims
from causemine.extractor.extractor import Extractor
from causemine.extractor.model import Model, Tuning
from causemine.extractor.runtime.claims import make_claims
from causemine.extractor.runtime.confidence import read_pairs

FEWEST_OF_EACH = 30  # right and wrong claims; with fewer, the fit would be noise
OPEN = -1e9
GATE_MARGIN = 8.0  # logits, over the root of the claims seen: a few say little about the lowest that are to come
LIKELY_CHANGE = np.array([0.3, 1.0])  # of a fine-tuned model's slope and shift: a normal prior's deviations


def tune(model: Model, held_out: Sequence[LabelledSentence], gate_recall: Sequence[float], precision: float) -> Tuning:
    """`gate_recall` is, for each gate from the bottom up, the share of right claims reaching it that it must pass.

    Where the model comes with the tuning of the one that it was fine-tuned from, a few sentences are enough: its
    confidence is rescaled, its threshold stays, and its gates can open but never close.
    """
    untuned, recipe = model.tuning, model.recipe
    depths = [0] * recipe.decoding.word_gate + [
        depth for depth in sorted(recipe.encoder.gates) if depth < untuned.depth
    ]
    depths = depths[: len(gate_recall)]
    model = replace(model, tuning=replace(untuned, gates={str(depth): OPEN for depth in depths}))
    extractor = Extractor(model, device="cpu")
    prepared = extractor.preparer.prepare([sentence.text for sentence in held_out])
    if not (pairs := extractor.cascade.run(prepared)):
        return untuned
    readings = read_pairs(pairs)
    found: dict[int, dict[int, Claim]] = defaultdict(dict)
    for number, pair, claim in make_claims(model, extractor.preparer.tokeniser, prepared, pairs, readings):
        if not claim.vague:
            found[number][pair] = claim
    indices: list[int] = []
    is_right = []
    for number, guesses in found.items():
        labels = [claim for claim in held_out[number].claims if not claim.vague]
        hits = {match.guess for match in match_claims(labels, list(guesses.values()))}
        indices += guesses
        is_right += [place in hits for place in range(len(guesses))]
    right = np.array(is_right)
    features = {name: values[indices] for name, values in readings.features.items()}
    if untuned.calibration and len(right):
        calibration = _rescale(untuned.calibration, features, right)
    elif min(right.sum(), len(right) - right.sum()) >= FEWEST_OF_EACH:
        fitted = LogisticRegression(C=3, fit_intercept=False, max_iter=1000)
        weights = fitted.fit(np.column_stack(list(features.values())), right).coef_[0]
        calibration = dict(zip(features, weights.round(4).tolist(), strict=True))
    else:
        return untuned
    confidence = readings.confidence(calibration)[indices]
    threshold = untuned.min_confidence if untuned.calibration else _threshold(confidence, precision)
    gates, reaching = {}, pairs.gate_logits[indices][right & (confidence >= threshold)]
    for depth, recall in zip(depths, gate_recall, strict=False):
        place = [0, *sorted(recipe.encoder.gates)].index(depth)
        least = round(float(np.quantile(reaching[:, place], 1 - recall)), 3) if len(reaching) else OPEN
        if str(depth) in untuned.gates:
            least = min(round(least - GATE_MARGIN / max(len(reaching), 1) ** 0.5, 3), untuned.gates[str(depth)])
        gates[str(depth)] = least
        reaching = reaching[reaching[:, place] >= least - 1e-3]
    return Tuning(untuned.depth, gates, calibration, threshold)


def _rescale(calibration: dict[str, float], features: dict[str, np.ndarray], right: np.ndarray) -> dict[str, float]:
    """Fit a slope and a shift of the old logit, each drawn towards no change."""
    logits = np.sum([weight * features[name] for name, weight in calibration.items()], axis=0)

    def cost(change: np.ndarray) -> float:
        new = (1 + change[0]) * logits + change[1]
        return float(np.logaddexp(0, np.where(right, -new, new)).sum() + ((change / LIKELY_CHANGE) ** 2).sum() / 2)

    slope, shift = minimize(cost, np.zeros(2)).x.tolist()
    return {name: round((1 + slope) * weight + shift * (name == "bias"), 4) for name, weight in calibration.items()}


def _threshold(confidence: np.ndarray, precision: float) -> float:
    """The lowest at which the mean confidence, a steadier guide than the hits, reaches the wanted precision."""
    ranked = np.sort(confidence)[::-1]
    enough = np.cumsum(ranked) / np.arange(1, len(ranked) + 1) >= precision
    return 0.0 if enough.all() else float(np.floor(100 * ranked[max(int(enough.sum()) - 1, 0)]) / 100)
