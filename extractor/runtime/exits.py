"""From the states of a batch's words at the exit to its candidate pairs and their scores."""

from typing import NamedTuple

import numpy as np

from causemine.extractor.recipe import Heads
from causemine.extractor.runtime.backend import Backend
from causemine.extractor.scheme.crf import Array, posteriors, viterbi
from causemine.extractor.scheme.schemes import SCHEMES, Scheme
from causemine.extractor.scheme.tags import Role, candidate_pairs, tags_to_spans
from causemine.extractor.tokens import Floats, Ints


class Found(NamedTuple):
    """The row of each pair, then its fields in `ScoredPairs`."""

    rows: Ints
    spans: Ints
    span_scores: Floats
    logits: Floats


def read_exit(backend: Backend, heads: Heads, states: Array, mask: Array) -> Found | None:
    """For an exit of spans, the opening marker's state stands before the words'."""
    if heads.output == "spans":
        return _classified_spans(backend, states, mask)
    scheme = SCHEMES[heads.scheme]
    states, emissions = backend.run_exit(states, mask)
    tags = backend.get(viterbi(backend.xp, emissions, mask, backend.moves))
    spans = tags_to_spans(scheme.plain[tags])
    sides = np.stack(candidate_pairs(spans), axis=1)  # [pairs, 2] indices into spans
    if not len(sides):
        return None
    rows = spans[sides[:, 0], 0]
    span_scores = _span_scores(backend, scheme, emissions, mask, tags, spans)[sides]
    logits = np.zeros((len(rows), 0), dtype=np.float32)
    if heads.pair_size:
        parts, step = [], max(backend.batch_tokens // tags.shape[1], 1)
        for start in range(0, len(rows), step):  # a long list has hundreds of pairs, each reading every word
            used, row = np.unique(rows[start : start + step], return_inverse=True)
            pairs = np.column_stack([row, spans[sides[start : start + step], 1:3].reshape(-1, 4)])
            taken = backend.put(used)
            parts.append(backend.pair_scores(states[taken], mask[taken], backend.put(pairs)))
        logits = backend.get(backend.xp.concatenate(parts))
    return Found(rows, spans[sides, 1:], span_scores, logits)


def _classified_spans(backend: Backend, states: Array, mask: Array) -> Found | None:
    pairs, chances = map(backend.get, backend.run_exit(states, mask))
    if not len(pairs):
        return None
    spans = np.insert(pairs[:, 1:], [2, 4], [Role.CAUSE, Role.EFFECT], axis=1).reshape(-1, 2, 3)
    return Found(pairs[:, 0], spans, np.stack([chances, np.exp(chances)], axis=2), chances[:, :0])


def _span_scores(backend: Backend, scheme: Scheme, emissions: Array, mask: Array, tags: Ints, spans: Ints) -> Floats:
    xp = backend.xp
    marginals, steps = posteriors(xp, emissions, mask, backend.moves)
    same_role = scheme.roles[tags][:, :, None] == scheme.roles
    arrays = (*np.indices(tags.shape), tags, np.roll(tags, -1, axis=1), same_role, scheme.continues)
    row, word, tag, next_tag, of_same_role, continues = map(backend.put, arrays)
    onward = steps[row, word, tag]
    chances = [
        marginals[row, word, tag],
        xp.sum(marginals * of_same_role, axis=2),
        onward[row, word, next_tag],
        xp.sum(onward * continues, axis=2),
    ]
    of_tag, of_role, of_step, goes_on = backend.get(xp.stack(chances)).astype(np.float64).clip(1e-6, 1 - 1e-6)
    row, start, last = spans[:, 0], spans[:, 1], spans[:, 2] - 1

    def sum_before_last(values: np.ndarray) -> np.ndarray:
        before = np.cumsum(values, axis=1) - values
        return before[row, last] - before[row, start]

    exact = np.log(of_tag[row, start]) + sum_before_last(np.log(of_step)) + np.log1p(-goes_on[row, last])
    mean = (sum_before_last(of_role) + of_role[row, last]) / (last - start + 1)
    return np.stack([exact, mean], axis=1).astype(np.float32)
