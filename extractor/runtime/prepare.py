"""The CPU's share of tagging on any device: tokenise, cut long sentences into windows, apply the word gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from causemine.extractor.model import TOKENIZER, Model, damaged, open_model
from causemine.extractor.tokens import Floats, Ints, Tokeniser, batches_by_budget
from causemine.extractor.weights import Weights, load_weights
from causemine.extractor.word_gate import load_word_gate, neighbourhoods

GATE_BATCH_TOKENS = 2048
AFTER_THE_MARK = "!)]\"'”’ \t\r\n\xa0"


@dataclass(frozen=True, slots=True)
class Prepared:
    """The windows that go to the encoder, shortest first. Most sentences are one window."""

    sentences: Sequence[str]
    ids: Ints  # every sentence's pieces, end to end
    bounds: Ints  # of the sentences in `ids`
    windows: Ints  # [windows, 5]: sentence, start and end in `ids`, and the stretch whose claims it reports
    gate_logits: Floats


def load_tokeniser(model: Model) -> Tokeniser:
    try:
        return Tokeniser(Tokenizer.from_file(str(model.folder / TOKENIZER)))
    except Exception as error:  # tokenizers raises nothing narrower
        raise damaged(model.folder / TOKENIZER, error) from None


class Preparer:
    def __init__(
        self,
        model: str | Path | Model = "default",
        *,
        gate: bool = True,
        weights: Weights | None = None,
        tokeniser: Tokeniser | None = None,
    ) -> None:
        self.model = open_model(model)
        self.tokeniser = tokeniser or load_tokeniser(self.model)
        self._threshold = self.model.tuning.gates.get("0") if gate else None
        if self._threshold is not None:
            self._gate = load_word_gate(weights or load_weights(self.model.folder))
            self._pools = ThreadpoolController()

    def prepare(self, sentences: Sequence[str]) -> Prepared:
        ids, bounds = self.tokeniser.pieces(sentences)
        windows = self._windows(ids, bounds)
        if self.model.recipe.decoding.skip_questions:
            asks = np.array([sentence.rstrip(AFTER_THE_MARK).endswith("?") for sentence in sentences], dtype=bool)
            windows = windows[~asks[windows[:, 0]]]
        windows = windows[np.argsort(windows[:, 2] - windows[:, 1], kind="stable")]
        logits = np.zeros(len(windows), dtype=np.float32)
        if self._threshold is not None:
            with self._pools.limit(limits=1, user_api="blas"):  # its threads would spin on other workers' cores
                for group in batches_by_budget(windows[:, 2] - windows[:, 1], GATE_BATCH_TOKENS):
                    rows, mask = self.tokeniser.pad(ids, windows[group, 1], windows[group, 2])
                    logits[group] = self._gate.logits(np, neighbourhoods(rows), mask)
            windows, logits = windows[logits >= self._threshold], logits[logits >= self._threshold]
        return Prepared(sentences, ids, bounds, windows, logits)

    def _windows(self, ids: Ints, bounds: Ints) -> Ints:
        size, starts, ends = self.model.recipe.encoder.window - 2, bounds[:-1], bounds[1:]
        whole = np.stack([np.arange(len(starts)), starts, ends, starts, ends], axis=1)
        windows = [whole[(starts < ends) & (ends - starts <= size)]]
        for sentence, start, end, *_ in whole[ends - starts > size].tolist():
            ranges = start + np.array(self.tokeniser.windows(ids[start:end], size))
            # Each claim is left to the window that sees most on both sides of it.
            handovers = [start, *(ranges[1:, 0] + ranges[:-1, 1]) // 2, end]
            windows.append(np.column_stack([np.full(len(ranges), sentence), ranges, handovers[:-1], handovers[1:]]))
        return np.concatenate(windows)


def window_words(prepared: Prepared, tokeniser: Tokeniser) -> list[tuple[list[str], Ints]]:
    """Each window's words and their code point ranges, for a tokeniser whose every piece is a word."""
    read = list(tokeniser.words(prepared.sentences))
    ranges = prepared.windows[:, 1:3] - prepared.bounds[prepared.windows[:, :1]]
    return [
        (read[number][0][start:end], read[number][1][start:end])
        for number, (start, end) in zip(prepared.windows[:, 0].tolist(), ranges.tolist(), strict=True)
    ]
