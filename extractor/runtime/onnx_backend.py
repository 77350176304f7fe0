"""The CPU: weightless ONNX graphs, fed from the model's int8 tensors."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from causemine.extractor.model import Model, damaged
from causemine.extractor.runtime.backend import Result, Words
from causemine.extractor.tokens import Bools, Floats, Ints, batches_by_budget
from causemine.extractor.weights import Weights, expand, transitions

PROBE_SIZE = 64
CHUNK_TOKENS = 12_000
ENCODER_TOKENS = 384  # a layer's activations then stay in the core's own cache


class OnnxBackend:
    xp: Any = np
    batch_tokens = 3072

    def __init__(self, model: Model, weights: Weights, threads: int) -> None:
        self.moves, self._width, self._threads = transitions(weights), model.shape.width, threads
        depth, self._gates = model.tuning.depth, model.recipe.encoder.gates
        names = [f"encoder-{stop}" for stop in model.recipe.stops(depth)] + [f"tags-{depth}"]
        names += [f"pairs-{depth}"] * bool(model.recipe.heads.pair_size)
        exact_products = _products_overflow(graphs := model.folder / "graphs")
        with ThreadPoolExecutor(threads) as pool:
            sessions = list(pool.map(lambda name: _session(graphs, name, weights, exact_products), names))
        self._sessions, self._depth = dict(zip(names, sessions, strict=True)), depth

    def each_chunk(self, lengths: Ints, work: Callable[[Ints], Result]) -> list[Result]:
        # Whole chunks in parallel scale far better than threads inside such small matrix products.
        share = max(int(lengths.sum()) // (2 * self._threads), ENCODER_TOKENS)
        chunks = list(batches_by_budget(lengths, min(CHUNK_TOKENS, share) if self._threads > 1 else CHUNK_TOKENS))
        if min(self._threads, len(chunks)) <= 1:
            return list(map(work, chunks))
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(work, chunks))

    def batches(self, lengths: Ints) -> Iterator[Ints]:
        """Rows of one length only, so the encoder has neither padding nor a mask."""
        for length, start, count in zip(*np.unique(lengths, return_index=True, return_counts=True), strict=True):
            yield from np.array_split(np.arange(start, start + count), min(-(-length * count // ENCODER_TOKENS), count))

    def put(self, values: np.ndarray) -> np.ndarray:
        return values

    get = put

    def new_states(self, pieces: int) -> Floats:
        return np.empty((pieces, self._width), dtype=np.float32)

    def encode(
        self, first: int, last: int, inputs: np.ndarray, mask: Bools, words: Words
    ) -> tuple[Floats, Floats | None]:
        gated = last in self._gates
        outputs = self._sessions[f"encoder-{last}"].run(None, {"inputs": inputs} | ({"mask": mask} if gated else {}))
        return outputs[0], outputs[1] if gated else None

    def run_exit(self, states: Floats, mask: Bools) -> tuple[Floats, Floats]:
        session = self._sessions[f"tags-{self._depth}"]
        feed = {"states": states, "mask": mask}  # an exit with no context layers never reads the mask
        states, emissions = session.run(None, {given.name: feed[given.name] for given in session.get_inputs()})
        return states, emissions

    def pair_scores(self, states: Floats, mask: Bools, pairs: Ints) -> Floats:
        return self._sessions[f"pairs-{self._depth}"].run(None, {"states": states, "mask": mask, "pairs": pairs})[0]


def _products_overflow(folder: Path) -> bool:
    """Without VNNI, x86 sums uint8-by-int8 products in 16 bits. The cure halves the speed, so it is used only there."""
    weights = {"matrix": np.full((PROBE_SIZE, PROBE_SIZE), 127, dtype=np.int8)}
    inputs = np.full((PROBE_SIZE, PROBE_SIZE), 255, dtype=np.uint8)
    [sums] = _session(folder, "overflow", weights).run(None, {"inputs": inputs})
    return bool((sums != 255 * 127 * PROBE_SIZE).any())


def _session(folder: Path, name: str, weights: Weights, exact_products: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.enable_mem_pattern = False  # it keeps a plan for every shape that it has seen
    if exact_products:
        options.add_session_config_entry("session.x64quantprecision", "1")
    try:
        uses = [line.split() for line in (folder / f"{name}.weights").read_text(encoding="utf-8").splitlines()]
        forms = {"stored": lambda key: weights[key], "transposed": lambda key: weights[key].T}
        arrays = [np.ascontiguousarray(forms.get(form, lambda key: expand(weights, key))(key)) for key, form in uses]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
        options.add_external_initializers([key for key, _ in uses], values)
        return onnxruntime.InferenceSession(
            (folder / f"{name}.onnx").read_bytes(),
            options,
            ["CPUExecutionProvider"],
            # The fused operator is nine times as slow as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        raise damaged(folder / f"{name}.onnx", error) from None
