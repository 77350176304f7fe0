"""Take windows up the encoder, dropping at each gate those that hold no claim, and score the pairs at the exit.

The host waits for the device once at each gate and a few times for each batch at the exit, never for a sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np

from causemine.extractor.model import Model
from causemine.extractor.runtime.backend import Backend, Words
from causemine.extractor.runtime.exits import read_exit
from causemine.extractor.runtime.prepare import Prepared, window_words
from causemine.extractor.tokens import Floats, Ints, Tokeniser, batches_by_budget


@dataclass(frozen=True, slots=True)
class ScoredPairs:
    """Every tagged cause with every tagged effect of its window. A window's pairs stand together."""

    window: Ints  # index into the prepared windows
    spans: Ints  # [pairs, 2 sides, 3]: start and end in the window's words, and role
    span_scores: Floats  # [pairs, 2 sides, 2]: log P(exactly this span), mean P(a word has its role)
    logits: Floats  # [pairs, the pair classifier's outputs]; no columns without one
    gate_logits: Floats  # [pairs, gates]: the word gate's, 0 where it is off, then each of the encoder's


class PairFinder(Protocol):
    def run(self, prepared: Prepared) -> ScoredPairs | None: ...


class Cascade:
    def __init__(self, model: Model, backend: Backend, tokeniser: Tokeniser, *, gate: bool) -> None:
        self._backend, self._tokeniser = backend, tokeniser
        self._stops = model.recipe.stops(model.tuning.depth)
        self._thresholds = {int(depth): least for depth, least in model.tuning.gates.items()} if gate else {}
        self._heads, self._reads_words = model.recipe.heads, bool(model.recipe.words.vectors)

    def run(self, prepared: Prepared) -> ScoredPairs | None:
        lengths = prepared.windows[:, 2] - prepared.windows[:, 1] + 2
        words = [words for words, _ in window_words(prepared, self._tokeniser)] if self._reads_words else []
        chunks = self._backend.each_chunk(lengths, lambda chunk: list(self._run_chunk(prepared, words, chunk)))
        if not (parts := [part for chunk in chunks for part in chunk]):
            return None
        return ScoredPairs(*(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(ScoredPairs)))

    def _run_chunk(self, prepared: Prepared, words: Words, chunk: Ints) -> Iterator[ScoredPairs]:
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
                group_words = [words[row] for row in chunk[alive[group]]] if words else ()
                states[places], group_logits = backend.encode(first, last, inputs, batch.piece_mask[rows], group_words)
                logits.append(group_logits)
            if logits[0] is not None:
                gate_logits.append(np.zeros(len(chunk), dtype=np.float32))
                gate_logits[-1][alive] = backend.get(backend.xp.concatenate(logits))
                if not len(alive := alive[gate_logits[-1][alive] >= self._thresholds.get(last, -np.inf)]):
                    return
        passed = np.stack(gate_logits, axis=1)
        word_slots, counts = np.take_along_axis(slots, batch.words, axis=1), batch.word_mask.sum(axis=1)
        alive, opening = alive[np.argsort(counts[alive], kind="stable")], self._heads.output == "spans"
        for group in batches_by_budget(counts[alive], backend.batch_tokens):
            rows = np.s_[alive[group], : counts[alive[group[-1]]]]
            read = np.column_stack([slots[rows[0], 0], word_slots[rows]]) if opening else word_slots[rows]
            if found := read_exit(backend, self._heads, states[backend.put(read)], backend.put(batch.word_mask[rows])):
                scored = alive[group[found.rows]]
                yield ScoredPairs(chunk[scored], *found[1:], passed[scored])
