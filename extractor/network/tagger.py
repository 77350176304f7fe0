"""The whole network, composed as a recipe says: an encoder, gates between its layers, and one or two exits."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.network.context import BiLstm, SelfAttention
from causemine.extractor.network.encoder import Bert
from causemine.extractor.network.pairs import PairClassifier
from causemine.extractor.recipe import EncoderShape, Heads, Recipe
from causemine.extractor.scheme.tags import TAGS

GATE_SIZE = 32


class Gate(nn.Module):
    """The logit that a sentence holds a claim: that of its most causal-looking piece."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, GATE_SIZE)
        self.output = nn.Linear(GATE_SIZE, 1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        scores = self.output(functional.gelu(self.hidden(states)))[:, :, 0]
        return torch.where(mask, scores.float(), -1e4).logsumexp(1) - 3.0  # about the log of a sentence's length


class Exit(nn.Module):
    """From the encoder's state at each word's first piece to the words' states, which `pairs` reads, and tag scores."""

    def __init__(self, width: int, settings: Heads) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.context = nn.ModuleList()
        if settings.lstm_size:
            self.context.append(lstm := BiLstm(width, settings.lstm_size))
            width = lstm.width
        if settings.attention_heads:
            self.context.append(
                attention := SelfAttention(width, settings.attention_heads, settings.attention_head_size)
            )
            width = attention.width
        self.tags = nn.Linear(width, len(TAGS))
        self.pairs = PairClassifier(width, settings.pair_size, settings.dropout) if settings.pair_size else None

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        states = self.dropout(states)
        for layer in self.context:
            states = layer(states, mask)
        return states, self.tags(states).float()


class Tagger(nn.Module):
    """Gates and exits are keyed by the number of encoder layers below them."""

    def __init__(self, recipe: Recipe, shape: EncoderShape) -> None:
        super().__init__()
        exits = sorted({recipe.encoder.early_exit, shape.layers} - {0})
        self.depths = recipe.stops(shape.layers)
        self.encoder = Bert(shape, recipe.encoder)
        self.gates = nn.ModuleDict({str(depth): Gate(shape.width) for depth in recipe.encoder.gates})
        self.exits = nn.ModuleDict({str(depth): Exit(shape.width, recipe.heads) for depth in exits})
