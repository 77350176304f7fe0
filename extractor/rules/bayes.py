"""The filter of Sorgente et al. (2013): naive Bayes with Laplace smoothing over words and dependencies."""

from collections.abc import Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from causemine.extractor.rules.patterns import Candidate
from causemine.extractor.weights import Weights
from causemine.extractor.word_tokens import word_tokeniser

KINDS = ("pattern", "between", "cause", "effect", "dependency")
Features = Mapping[str, Sequence[str]]  # each kind's values


def features(candidate: Candidate) -> Features:
    """Sorgente et al. also give each side its WordNet hypernyms. Here it has only its head's lemma."""
    pattern, cause, effect = candidate
    first, second = sorted((cause, effect))
    return {
        "pattern": [pattern],
        "between": sorted({word.lemma_.lower() for word in cause.doc[first.end : second.start]}),
        "cause": [cause[-1].lemma_.lower()],
        "effect": [effect[-1].lemma_.lower()],
        "dependency": [f"cause {cause[-1].dep_}", f"effect {effect[-1].dep_}"],
    }


def count_features(examples: Sequence[tuple[Features, bool]]) -> tuple[Weights, Tokenizer]:
    """For each kind, how often each value stands in a wrong and in a right candidate. The tokenizer numbers them."""
    tokenizer = word_tokeniser(value for found, _ in examples for values in found.values() for value in values)
    ids = tokenizer.get_vocab()
    counts = {kind: np.zeros((len(ids), 2), dtype=np.int32) for kind in KINDS}
    for found, right in examples:
        for kind, values in found.items():
            counts[kind][[ids[value] for value in values if value in ids], int(right)] += 1
    return counts | {"candidates": np.bincount([right for _, right in examples], minlength=2)}, tokenizer


class BayesFilter:
    def __init__(self, weights: Weights, ids: Mapping[str, int]) -> None:
        self._ids, self._prior = ids, float(np.diff(np.log(weights["candidates"] + 1))[0])
        self._evidence = {kind: _log_ratios(weights[kind]) for kind in KINDS}

    def confidence(self, candidate: Candidate) -> float:
        log_odds = self._prior + sum(
            self._evidence[kind][self._ids[value]]
            for kind, values in features(candidate).items()
            for value in values
            if value in self._ids
        )
        return float(np.exp(-np.logaddexp(0, -log_odds)))


def _log_ratios(counts: np.ndarray) -> np.ndarray:
    """log P(value | right) - log P(value | wrong), and 0 for a value never seen as this kind."""
    seen = counts.any(axis=1)
    smoothed, ratios = counts[seen] + 1, np.zeros(len(counts))
    ratios[seen] = np.diff(np.log(smoothed / smoothed.sum(axis=0)))[:, 0]
    return ratios
