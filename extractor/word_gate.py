"""The first gate: a tiny convolution over word pieces that turns most sentences away before the encoder."""

from typing import Any, NamedTuple

import numpy as np

from causemine.extractor.scheme.crf import Array
from causemine.extractor.tokens import Ints
from causemine.extractor.weights import Weights, expand

SPREAD = 5  # pieces that one filter sees


class WordGate(NamedTuple):
    table: Array  # [vocabulary, size]
    filters: Array  # [SPREAD * size, filters]
    filter_bias: Array
    hidden: Array  # [filters, hidden]
    hidden_bias: Array
    output: Array  # [hidden]

    def logits(self, xp: Any, neighbourhoods: Array, mask: Array) -> Array:
        """`xp` is numpy when mining and torch when training."""
        rows, pieces, _ = neighbourhoods.shape
        vectors = self.table[neighbourhoods].reshape(rows * pieces, -1)
        responses = (vectors @ self.filters).reshape(rows, pieces, -1)
        found = (xp.amax(xp.where(mask[:, :, None], responses, -1e4), axis=1) + self.filter_bias).clip(0)
        return (found @ self.hidden + self.hidden_bias).clip(0) @ self.output


def neighbourhoods(ids: Ints) -> Ints:
    """Each piece with those around it, [rows, pieces, SPREAD]. The end markers repeat, as they do in padding."""
    around = np.arange(ids.shape[1])[:, None] + np.arange(SPREAD) - SPREAD // 2
    return ids[:, around.clip(0, ids.shape[1] - 1)]


def load_word_gate(weights: Weights) -> WordGate:
    return WordGate(*(expand(weights, f"word_gate.{part}").T.copy() for part in WordGate._fields))
