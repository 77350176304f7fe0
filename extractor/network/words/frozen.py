"""What the parts that do not learn have in common: a training run computes each sentence once."""

from typing import Self

import torch
from torch import Tensor, nn

from causemine.extractor.network.precision import mixed_precision
from causemine.extractor.network.words.rows import Rows


class Frozen(nn.Module):
    width: int

    def __init__(self) -> None:
        super().__init__()
        self.learning = False  # whether the network around it is in training mode
        self.known: dict[bool, dict[tuple[str, ...], Tensor]] = {True: {}, False: {}}

    def compute(self, rows: Rows) -> Tensor:
        """One entry for each word, with the rows end to end."""
        raise NotImplementedError

    def train(self, mode: bool = True) -> Self:
        self.learning = mode
        return super().train(False)

    @torch.no_grad()
    def forward(self, rows: Rows) -> Tensor:
        if not (self.learning or self.known[True]):  # mining, whose sentences are too many to keep
            return self.compute(rows)
        # Training's sentences are kept in 16 bits. The held-out ones come back every epoch too, and stay exact.
        known = self.known[self.learning]
        if new := [row for row in dict.fromkeys(rows) if row not in known]:
            with mixed_precision(next(self.parameters(), torch.empty(0)).device, self.learning):
                values = self.compute(new).cpu()
            if self.learning and values.is_floating_point():
                values = values.bfloat16()
            known.update(zip(new, values.split(list(map(len, new))), strict=True))
        return torch.cat([known[row] for row in rows])
