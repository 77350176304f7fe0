"""The parts give one state for each word, with the rows end to end. This pads them again."""

from collections.abc import Sequence

import torch
from torch import Tensor

Rows = Sequence[tuple[str, ...]]


def spread(states: Tensor, mask: Tensor) -> Tensor:
    """From [words, width] to [rows, places, width], with zeros where the mask is false."""
    padded = states.new_zeros(mask.numel(), states.shape[1])
    return padded.index_copy_(0, mask.flatten().nonzero()[:, 0], states).unflatten(0, mask.shape)


def row_mask(rows: Rows, device: torch.device) -> Tensor:
    lengths = list(map(len, rows))
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
