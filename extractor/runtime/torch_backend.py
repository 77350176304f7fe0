"""The torch modules: on CUDA in half precision, and on a CPU, for a model with no int8 path, in single precision."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from causemine.extractor.errors import ExtractorError
from causemine.extractor.model import Model
from causemine.extractor.network.tagger import Tagger, load_tagger
from causemine.extractor.runtime.backend import Result, Words
from causemine.extractor.scheme.crf import Transitions
from causemine.extractor.tokens import Bools, Ints, batches_by_budget
from causemine.extractor.weights import Weights, transitions

BATCHES_IN_CHUNK = 8
FEWEST_TOKENS = 256


class TorchBackend:
    xp: Any = torch

    def __init__(self, tagger: Tagger, moves: Transitions, depth: int, device: str) -> None:
        self.device = torch.device(device)
        self.batch_tokens = 131_072 if self.device.type == "cuda" else 2048
        self._tagger = tagger.to(self.device).eval()
        self._type = next(tagger.parameters()).dtype
        self._exit = tagger.exits[str(depth)]
        self.moves = Transitions(*map(self.put, moves))

    @classmethod
    def load(cls, model: Model, weights: Weights, device: str, threads: int | None = None) -> "TorchBackend":
        if threads and device == "cpu":
            torch.set_num_threads(threads)
        tagger = load_tagger(model, weights).to(torch.float32 if device == "cpu" else torch.float16)
        return cls(tagger, transitions(weights), model.tuning.depth, device)

    def each_chunk(self, lengths: Ints, work: Callable[[Ints], Result]) -> list[Result]:
        results, done = [], 0
        while done < len(lengths):
            chunk = done + next(batches_by_budget(lengths[done:], self.batch_tokens * BATCHES_IN_CHUNK))
            try:
                with torch.inference_mode():
                    results.append(work(chunk))
                done += len(chunk)
            except torch.OutOfMemoryError:
                if self.batch_tokens <= FEWEST_TOKENS:
                    raise ExtractorError(f"{self.device} is out of memory: free some, or use --device cpu") from None
                self.batch_tokens //= 2
        return results

    def batches(self, lengths: Ints) -> Iterator[Ints]:
        return batches_by_budget(lengths, self.batch_tokens)

    def put(self, values: np.ndarray) -> Tensor:
        tensor = torch.from_numpy(np.ascontiguousarray(values))
        # From pinned memory the copy is queued behind the kernels, and Python goes on to the next batch.
        return tensor.pin_memory().to(self.device, non_blocking=True) if self.device.type == "cuda" else tensor

    def get(self, values: Tensor) -> np.ndarray:
        return values.cpu().numpy()

    def new_states(self, pieces: int) -> Tensor:
        return torch.empty((pieces, self._tagger.width), dtype=self._type, device=self.device)

    def encode(self, first: int, last: int, inputs: Tensor, mask: Bools, words: Words) -> tuple[Tensor, Tensor | None]:
        encoder, gates, visible = self._tagger.encoder, self._tagger.gates, self.put(mask)
        states = encoder(inputs if first else encoder.embed(inputs, words), visible, first, last)
        return states, gates[str(last)](states, visible) if str(last) in gates else None

    def run_exit(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return self._exit(states, mask)

    def pair_scores(self, states: Tensor, mask: Tensor, pairs: Tensor) -> Tensor:
        return self._exit.get_submodule("pairs")(states, mask, pairs).float()
