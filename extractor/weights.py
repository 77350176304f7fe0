"""The one copy of a model's weights: int8 matrices with their scales, in safetensors.

A matrix `name` comes with `name.scale`, one for each row. In the encoder's layers it also has `name.input_gain` and
`name.input_zero`, which put each input channel on a fixed 8-bit grid; its columns are already divided by that gain.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from causemine.extractor.model import WEIGHTS, damaged
from causemine.extractor.scheme.crf import Transitions
from causemine.extractor.tokens import Floats

Weights = Mapping[str, np.ndarray]


def load_weights(folder: Path) -> Weights:
    try:
        return load_file(folder / WEIGHTS)
    except SafetensorError as error:
        raise damaged(folder / WEIGHTS, error) from None


def quantise(name: str, values: Floats) -> dict[str, np.ndarray]:
    if values.ndim != 2:
        return {name: values}
    scale = np.maximum(np.abs(values).max(axis=1), np.float32(1e-12)) / 127
    return {name: np.rint(values / scale[:, None]).astype(np.int8), f"{name}.scale": scale}


def expand(weights: Weights, name: str) -> Floats:
    values = weights[name]
    if values.dtype != np.int8:
        return values
    return values * weights[f"{name}.scale"][:, None] * weights.get(f"{name}.input_gain", np.float32(1))


def transitions(weights: Weights) -> Transitions:
    return Transitions(*(weights[f"crf.{part}"] for part in Transitions._fields))
