"""A frozen BERT's last layers, side by side, at each word's first piece."""

from itertools import chain, pairwise
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from causemine.extractor.network.encoder import Bert
from causemine.extractor.network.words.frozen import Frozen
from causemine.extractor.network.words.rows import Rows
from causemine.extractor.recipe import Encoder, EncoderShape
from causemine.extractor.tokens import Tokeniser


class TransformerFeatures(Frozen):
    def __init__(self, layers: int, shape: dict[str, Any], window: int, tokenizer: str) -> None:
        super().__init__()
        self.model = Bert(EncoderShape(**shape), Encoder(window=window))
        self.tokeniser = Tokeniser(Tokenizer.from_str(tokenizer))
        self.layers, self.reach = min(layers, shape["layers"]), window - 2
        self.width = self.layers * shape["width"]
        self.requires_grad_(False).eval()

    def compute(self, rows: Rows) -> Tensor:
        ids, bounds = self.tokeniser.pieces(list(chain.from_iterable(rows)))
        vanished = np.diff(bounds) == 0  # an uncased tokenizer makes nothing of a lone accent
        ids = np.insert(ids, bounds[:-1][vanished], self.tokeniser.closing)
        bounds[1:] += vanished.cumsum()
        # A row of words may have more pieces than the model has positions. It is then read in stretches.
        ends = bounds[np.cumsum([0, *map(len, rows)])]
        cuts = np.array([*(cut for start, end in pairwise(ends) for cut in range(start, end, self.reach)), len(ids)])
        device = self.model.positions.weight.device
        padded, mask = (torch.as_tensor(a, device=device) for a in self.tokeniser.pad(ids, cuts[:-1], cuts[1:]))
        stretch = np.searchsorted(cuts, bounds[:-1], "right") - 1
        firsts = torch.as_tensor(stretch), torch.as_tensor(bounds[:-1] - cuts[stretch] + 1)
        states, kept = self.model.embed(padded), []
        for layer in self.model.layers:
            kept.append((states := layer(states, mask))[firsts])
        return torch.cat(kept[-self.layers :], dim=1)
