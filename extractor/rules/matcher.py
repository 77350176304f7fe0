"""Score the patterns' candidates with a model's filter, in the form that a network's pairs have."""

import numpy as np

from causemine.extractor.model import WEIGHTS, Model, damaged
from causemine.extractor.parsing import load_parser
from causemine.extractor.rules.bayes import BayesFilter
from causemine.extractor.rules.candidates import place_candidates
from causemine.extractor.rules.strength import StrengthFilter
from causemine.extractor.runtime.cascade import ScoredPairs
from causemine.extractor.runtime.prepare import Prepared
from causemine.extractor.scheme.tags import Role
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.weights import Weights

LEAST_CONFIDENCE = 1e-4  # the least that a claim's four decimals can show; 0 has no logarithm


class RuleMatcher:
    def __init__(self, model: Model, weights: Weights, tokeniser: Tokeniser) -> None:
        load_parser()  # a missing parser is reported now, not at the first sentence
        rules, ids = model.recipe.rules, tokeniser.tokenizer.get_vocab()
        self._tokeniser = tokeniser
        try:
            self._filter = (
                BayesFilter(weights, ids) if rules.filter == "bayes" else StrengthFilter(weights, ids, rules.necessity)
            )
        except KeyError as error:
            raise damaged(model.folder / WEIGHTS, error) from None

    def run(self, prepared: Prepared) -> ScoredPairs | None:
        windows, spans, confidences = [], [], []
        for candidate, window, (cause, effect), _ in place_candidates(prepared, self._tokeniser):
            windows.append(window)
            spans.append([(*cause, Role.CAUSE), (*effect, Role.EFFECT)])
            confidences.append(max(self._filter.confidence(candidate), LEAST_CONFIDENCE))
        if not windows:
            return None
        scores = np.ones((len(windows), 2, 2), dtype=np.float32)
        scores[:, :, 0] = np.log(confidences)[:, None] / 2
        return ScoredPairs(
            np.array(windows), np.array(spans), scores, scores[:, 0, :0], prepared.gate_logits[windows, None]
        )
