"""What the cascade needs from a device, and the choice of device."""

import re
from collections.abc import Callable, Iterator, Sequence
from ctypes import CDLL
from importlib.util import find_spec
from sys import platform
from typing import Any, Protocol, TypeVar

import numpy as np

from causemine.extractor.errors import ExtractorError, require_extra
from causemine.extractor.scheme.crf import Array, Transitions
from causemine.extractor.tokens import Bools, Ints

Result = TypeVar("Result")
Words = Sequence[Sequence[str]]  # of each row; empty unless the encoder reads whole words


class Backend(Protocol):
    """An `Array` lives on the device. Masks are true where a row is not padding."""

    xp: Any
    moves: Transitions
    batch_tokens: int

    def each_chunk(self, lengths: Ints, work: Callable[[Ints], Result]) -> list[Result]:
        """Split rows of ascending length into chunks whose states fit in memory, and work on each."""

    def batches(self, lengths: Ints) -> Iterator[Ints]:
        """Group rows of ascending length for the encoder."""

    def put(self, values: np.ndarray) -> Array: ...

    def get(self, values: Array) -> np.ndarray: ...

    def new_states(self, pieces: int) -> Array: ...

    def encode(self, first: int, last: int, inputs: Array, mask: Bools, words: Words) -> tuple[Array, Array | None]:
        """From ids at depth 0, or else from states, to the states at depth `last` and the logits of its gate."""

    def run_exit(self, states: Array, mask: Array) -> tuple[Array, Array]: ...

    def pair_scores(self, states: Array, mask: Array, pairs: Array) -> Array: ...


def resolve_device(device: str = "auto") -> str:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise ExtractorError(f"unknown device {device!r}: use auto, cpu or cuda")
    if device == "cpu" or (device == "auto" and not (find_spec("torch") and _has_cuda_driver())):
        return "cpu"
    require_extra("gpu", "--device cuda", "torch")
    import torch

    if int(device.partition(":")[2] or 0) < torch.cuda.device_count():
        return "cuda" if device == "auto" else device
    if device == "auto":
        return "cpu"
    raise ExtractorError(f"torch {torch.__version__} finds no device {device}: check the driver, or use --device cpu")


def _has_cuda_driver() -> bool:
    """Asked first, because importing torch only to find no GPU would cost seconds."""
    try:
        CDLL("nvcuda.dll" if platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
