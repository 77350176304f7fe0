"""GCE (Moghimifar et al. 2020): BiLSTM layers, a graph convolution over the dependency tree, and both joined."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.network.context import BiLstm
from causemine.extractor.network.encoder import Dropout
from causemine.extractor.network.words.frozen import Frozen
from causemine.extractor.network.words.rows import Rows, row_mask, spread
from causemine.extractor.parsing import load_parser, parse

LSTM_LAYERS = 3


class Parents(Frozen):
    """The place of each word's head in its row. A root is its own head."""

    def __init__(self) -> None:
        super().__init__()
        load_parser()  # if it is missing, say so before any work is done

    def compute(self, rows: Rows) -> Tensor:
        return torch.tensor([[word.head.i] for row in parse(rows) for word in row])


class GraphEncoder(nn.Module):
    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.parents, self.dropout = Parents(), Dropout(dropout)
        both = 2 * (half := -(-size // 2))
        self.lstms = nn.ModuleList(BiLstm(both if depth else width, half) for depth in range(LSTM_LAYERS))
        self.convolution = nn.Linear(both, size)
        self.join = nn.Linear(size + both, size)

    def forward(self, words: Tensor, rows: Rows) -> Tensor:
        """From [words, width] to [words, size], with the rows end to end."""
        mask = row_mask(rows, words.device)
        states = self.dropout(spread(words, mask))
        for lstm in self.lstms:
            states = self.dropout(lstm(states, mask))
        parents = spread(self.parents(rows).to(words.device), mask)[:, :, 0]
        arcs = functional.one_hot(parents, mask.shape[1]).bool() & mask[:, :, None]
        links = (arcs | arcs.mT | torch.eye(mask.shape[1], dtype=torch.bool, device=words.device)).to(states.dtype)
        around = self.convolution(links / links.sum(2, keepdim=True) @ states).relu()
        return self.join(torch.cat([around, states], dim=2)).relu()[mask]
