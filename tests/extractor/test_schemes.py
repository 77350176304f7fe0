from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.extractor.claim import Span
from causemine.extractor.recipe import Heads
from causemine.extractor.runtime.exits import read_exit
from causemine.extractor.scheme.crf import viterbi
from causemine.extractor.scheme.schemes import SCHEMES
from causemine.extractor.scheme.tags import Role, spans_to_tags, tags_to_spans


def encoded(name, roles, words):
    scheme, tags = SCHEMES[name], spans_to_tags(roles, words)[None]
    return scheme.plain[scheme.encode(tags, np.ones_like(tags, dtype=bool))][0].tolist()


@pytest.mark.parametrize("name", SCHEMES)
@given(st.lists(st.integers(0, 3), min_size=5, max_size=5), st.permutations([Role.CAUSE, Role.EFFECT]))
def test_every_scheme_keeps_one_pair(name, sizes, order):
    first, second = Span(sizes[0], sum(sizes[:2]) + 1), Span(sum(sizes[:3]) + 1, sum(sizes[:4]) + 2)
    roles = dict(zip((first, second), order, strict=True))
    assert encoded(name, roles, sum(sizes) + 2) == spans_to_tags(roles, sum(sizes) + 2).tolist()


def test_an_embedded_span_is_a_cause_only_where_there_is_no_tag_for_it():
    chain = {Span(0, 1): Role.CAUSE, Span(2, 4): Role.EMBEDDED, Span(5, 6): Role.EFFECT}
    assert encoded("iobes", chain, 6) == encoded("causality", chain, 6) == [1, 0, 5, 6, 0, 3]
    assert encoded("general", chain, 6) == [1, 0, 1, 2, 0, 3]


@given(st.integers(0, 10_000))
def test_one_pair_decodes_a_cause_and_an_effect_or_nothing(seed):
    scheme, random = SCHEMES["one-pair"], np.random.default_rng(seed)
    mask = np.arange(9) < random.integers(1, 10, (6, 1))
    tags = viterbi(np, random.normal(0, 5, (6, 9, len(scheme))), mask, scheme.constrain())
    spans = tags_to_spans(scheme.plain[tags])
    assert {tuple(sorted(spans[spans[:, 0] == row, 3])) for row in range(6)} <= {(), (Role.CAUSE, Role.EFFECT)}


class GivenEmissions:
    xp, batch_tokens = np, 100
    put = get = staticmethod(lambda values: values)

    def __init__(self, moves):
        self.moves = moves

    def run_exit(self, states, mask):
        return states, states


@pytest.mark.parametrize("name", SCHEMES)
def test_a_spans_probability_is_that_of_all_paths_that_hold_it(name):
    scheme, random, words = SCHEMES[name], np.random.default_rng(1), 4
    moves = scheme.constrain(*(random.normal(size=(len(scheme),) * rank) for rank in (1, 2, 1)))
    best = scheme.encode(np.array([[1, 2, 0, 3]]), mask := np.ones((1, words), dtype=bool))
    emissions = (random.normal(size=(1, words, len(scheme))) + 4 * np.eye(len(scheme))[best]).astype(np.float32)
    found = read_exit(GivenEmissions(moves), Heads(scheme=name), emissions, mask)

    paths = np.array(list(product(range(len(scheme)), repeat=words)))
    scores = moves.start[paths[:, 0]] + moves.between[paths[:, :-1], paths[:, 1:]].sum(1) + moves.end[paths[:, -1]]
    paths, scores = paths[scores > -1000], scores[scores > -1000]
    weights, spans = np.exp(scores + emissions[0, np.arange(words), paths].sum(1)), tags_to_spans(scheme.plain[paths])
    for span, (exact, _) in zip(found.spans[0], found.span_scores[0], strict=True):
        holding = spans[(spans[:, 1:] == span).all(1), 0]
        assert np.exp(exact) == pytest.approx(weights[holding].sum() / weights.sum(), rel=1e-3)


@pytest.mark.parametrize("name", SCHEMES)
def test_extreme_emissions_give_finite_scores(name):
    scheme, random = SCHEMES[name], np.random.default_rng(0)
    emissions = random.normal(0, 60, (20, 80, len(scheme))).astype(np.float32)
    found = read_exit(GivenEmissions(scheme.constrain()), Heads(scheme=name), emissions, np.ones((20, 80), dtype=bool))
    assert np.isfinite(found.span_scores).all()
