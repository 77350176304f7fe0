from itertools import product

import numpy as np
import pytest
import torch
from torchcrf import CRF

from causemine.extractor.scheme.crf import Transitions, posteriors, viterbi
from causemine.extractor.scheme.schemes import SCHEMES
from causemine.extractor.scheme.tags import TAGS


def random_case(seed, words):
    random = np.random.default_rng(seed)
    moves = SCHEMES["causality"].constrain(*(random.normal(size=shape).astype("f") for shape in (7, (7, 7), 7)))
    emissions = 3 * random.normal(size=(5, words, 7)).astype("f")
    return emissions, np.arange(words) < random.integers(1, words + 1, size=(5, 1)), moves


def run(function, xp, emissions, mask, moves):
    return function(xp, xp.asarray(emissions), xp.asarray(mask), Transitions(*map(xp.asarray, moves)))


@pytest.mark.parametrize("xp", [np, torch])
@pytest.mark.parametrize("seed", range(12))
def test_viterbi_agrees_with_pytorch_crf(xp, seed):
    emissions, mask, moves = random_case(seed, words=1 + 3 * seed)
    crf = CRF(len(TAGS), batch_first=True)
    crf.start_transitions.data, crf.transitions.data, crf.end_transitions.data = map(torch.tensor, moves)
    expected = crf.decode(torch.tensor(emissions), torch.tensor(mask))
    assert run(viterbi, xp, emissions, mask, moves).tolist() == [
        row + [0] * (mask.shape[1] - len(row)) for row in expected
    ]


@pytest.mark.parametrize("xp", [np, torch])
@pytest.mark.parametrize("words", [1, 2, 4])
def test_posteriors_agree_with_summing_over_every_path(xp, words):
    emissions, mask, moves = random_case(words, words)
    marginals, steps = map(np.asarray, run(posteriors, xp, emissions, mask, moves))
    for row, length in enumerate(mask.sum(axis=1)):
        paths = np.array(list(product(range(7), repeat=length)))
        scores = emissions[row, np.arange(length), paths].sum(1) + moves.between[paths[:, :-1], paths[:, 1:]].sum(1)
        weights = np.exp(scores + moves.start[paths[:, 0]] + moves.end[paths[:, -1]])
        paths = np.column_stack([paths, np.zeros(len(paths), dtype=int)])
        for word in range(length):
            joint = np.zeros((7, 7))
            np.add.at(joint, (paths[:, word], paths[:, word + 1]), weights / weights.sum())
            np.testing.assert_allclose(marginals[row, word, :, None] * steps[row, word], joint, atol=1e-5)
