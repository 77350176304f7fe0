"""Take windows up the encoder, dropping at each gate those that hold no claim, and score the pairs at the exit.

The host waits for the device once at each gate and a few times for each batch at the exit, never for a sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from causemine.extractor.model import Model
from causemine.extractor.runtime.backend import Backend
from causemine.extractor.runtime.prepare import Prepared
from causemine.extractor.scheme.crf import Array, posteriors, viterbi
from causemine.extractor.scheme.tags import candidate_pairs, tags_to_spans
from causemine.extractor.tokens import Floats, Ints, Tokeniser, batches_by_budget


@dataclass(frozen=True, slots=True)
class ScoredPairs:
    """Every tagged cause with every tagged effect of its window. A window's pairs stand together."""

    window: Ints  # index into the prepared windows
    spans: Ints  # [pairs, 2 sides, 3]: start and end in the window's words, and role
    span_scores: Floats  # [pairs, 2 sides, 2]: log P(exactly this span), mean P(a word has its role)
    logits: Floats  # [pairs, the pair classifier's outputs]; no columns without one
    gate_logits: Floats  # [pairs, gates]: the word gate's, 0 where it is off, then each of the encoder's


class Cascade:
    def __init__(self, model: Model, backend: Backend, tokeniser: Tokeniser, *, gate: bool) -> None:
        self._backend, self._tokeniser = backend, tokeniser
        self._stops = model.recipe.stops(model.tuning.depth)
        self._thresholds = {int(depth): least for depth, least in model.tuning.gates.items()} if gate else {}
        self._classifies = bool(model.recipe.heads.pair_size)

    def run(self, prepared: Prepared) -> ScoredPairs | None:
        lengths = prepared.windows[:, 2] - prepared.windows[:, 1] + 2
        chunks = self._backend.each_chunk(lengths, lambda chunk: list(self._run_chunk(prepared, chunk)))
        if not (parts := [part for chunk in chunks for part in chunk]):
            return None
        return ScoredPairs(*(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(ScoredPairs)))

    def _run_chunk(self, prepared: Prepared, chunk: Ints) -> Iterator[ScoredPairs]:
        backend, starts, ends = self._backend, prepared.windows[chunk, 1], prepared.windows[chunk, 2]
        batch = self._tokeniser.batch(prepared.ids, starts, ends)
        lengths = ends - starts + 2
        # States lie end to end, so the survivors of each gate can be batched afresh. All padding shares slot 0.
        slots = np.cumsum(batch.piece_mask).reshape(batch.piece_mask.shape) * batch.piece_mask
        states = backend.new_states(int(lengths.sum()) + 1)
        states[0] = 0
        alive = np.arange(len(chunk))
        gate_logits = [prepared.gate_logits[chunk]]
        for first, last in zip([0, *self._stops], self._stops, strict=False):
            logits = []
            for group in backend.batches(lengths[alive]):
                rows = np.s_[alive[group], : lengths[alive[group[-1]]]]
                places = backend.put(slots[rows])
                inputs = states[places] if first else backend.put(batch.ids[rows])
                states[places], group_logits = backend.encode(first, last, inputs, batch.piece_mask[rows])
                logits.append(group_logits)
            if logits[0] is not None:
                gate_logits.append(np.zeros(len(chunk), dtype=np.float32))
                gate_logits[-1][alive] = backend.get(backend.xp.concatenate(logits))
                if not len(alive := alive[gate_logits[-1][alive] >= self._thresholds.get(last, -np.inf)]):
                    return
        passed = np.stack(gate_logits, axis=1)
        word_slots, counts = np.take_along_axis(slots, batch.words, axis=1), batch.word_mask.sum(axis=1)
        alive = alive[np.argsort(counts[alive], kind="stable")]
        for group in batches_by_budget(counts[alive], backend.batch_tokens):
            rows = np.s_[alive[group], : counts[alive[group[-1]]]]
            if found := self._score_pairs(states[backend.put(word_slots[rows])], backend.put(batch.word_mask[rows])):
                scored = alive[group[found[0]]]
                yield ScoredPairs(chunk[scored], *found[1:], passed[scored])

    def _score_pairs(self, states: Array, mask: Array) -> tuple[Ints, Ints, Floats, Floats] | None:
        backend = self._backend
        states, emissions = backend.tag_scores(states, mask)
        tags = backend.get(viterbi(backend.xp, emissions, mask, backend.moves))
        spans = tags_to_spans(tags)
        sides = np.stack(candidate_pairs(spans), axis=1)  # [pairs, 2] indices into spans
        if not len(sides):
            return None
        rows = spans[sides[:, 0], 0]
        span_scores = self._span_scores(emissions, mask, tags, spans)[sides]
        logits = np.zeros((len(rows), 0), dtype=np.float32)
        if self._classifies:
            parts, step = [], max(backend.batch_tokens // tags.shape[1], 1)
            for start in range(0, len(rows), step):  # a long list has hundreds of pairs, each reading every word
                used, row = np.unique(rows[start : start + step], return_inverse=True)
                pairs = np.column_stack([row, spans[sides[start : start + step], 1:3].reshape(-1, 4)])
                taken = backend.put(used)
                parts.append(backend.pair_scores(states[taken], mask[taken], backend.put(pairs)))
            logits = backend.get(backend.xp.concatenate(parts))
        return rows, spans[sides, 1:], span_scores, logits

    def _span_scores(self, emissions: Array, mask: Array, tags: Ints, spans: Ints) -> Floats:
        backend = self._backend
        marginals, steps = posteriors(backend.xp, emissions, mask, backend.moves)
        inner = tags + tags % 2  # the I tag of each word's role
        row, word, tag, inner_tag = map(backend.put, (*np.indices(tags.shape), tags, inner))
        chances = [
            marginals[row, word, tag],
            marginals[row, word, inner_tag] + marginals[row, word, inner_tag - 1],
            steps[row, word, tag, inner_tag],
        ]
        of_tag, of_role, goes_on = backend.get(backend.xp.stack(chances)).astype(np.float64).clip(1e-6, 1 - 1e-6)
        row, start, last = spans[:, 0], spans[:, 1], spans[:, 2] - 1

        def sum_before_last(values: np.ndarray) -> np.ndarray:
            before = np.cumsum(values, axis=1) - values
            return before[row, last] - before[row, start]

        exact = np.log(of_tag[row, start]) + sum_before_last(np.log(goes_on)) + np.log1p(-goes_on[row, last])
        mean = (sum_before_last(of_role) + of_role[row, last]) / (last - start + 1)
        return np.stack([exact, mean], axis=1).astype(np.float32)
