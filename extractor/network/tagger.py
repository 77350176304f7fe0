"""The whole network, composed as a recipe says: an encoder, gates between its layers, and one or two exits."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.model import Model
from causemine.extractor.network.context import context_layers
from causemine.extractor.network.encoder import Bert
from causemine.extractor.network.pairs import PairClassifier
from causemine.extractor.network.spans import SpanExit
from causemine.extractor.recipe import EncoderShape, Heads, Recipe
from causemine.extractor.scheme.schemes import SCHEMES
from causemine.extractor.weights import Weights, expand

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
        self.dropout = nn.Dropout(0 if settings.variational else settings.dropout)
        self.context, width = context_layers(width, settings)
        self.tags = nn.Linear(width, len(SCHEMES[settings.scheme]))
        self.pairs = PairClassifier(width, settings.pair_size, settings.dropout) if settings.pair_size else None

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        states = self.dropout(states)
        for layer in self.context:
            states = layer(states, mask)
        return states, self.tags(states).float()


class Tagger(nn.Module):
    """Gates and exits are keyed by the number of encoder layers below them."""

    def __init__(self, recipe: Recipe, shape: EncoderShape, encoder: nn.Module) -> None:
        super().__init__()
        exits = sorted({recipe.encoder.early_exit, shape.layers} - {0})
        exit_type = SpanExit if recipe.heads.output == "spans" else Exit
        self.depths, self.width = recipe.stops(shape.layers), shape.width
        self.encoder: Any = encoder  # a Bert or a WordEncoder
        self.gates = nn.ModuleDict({str(depth): Gate(shape.width) for depth in recipe.encoder.gates})
        self.exits = nn.ModuleDict({str(depth): exit_type(shape.width, recipe.heads) for depth in exits})


def load_tagger(model: Model, weights: Weights) -> Tagger:
    if model.recipe.encoder.name:
        encoder: nn.Module = Bert(model.shape, model.recipe.encoder)
    else:
        from causemine.extractor.network.words import WordEncoder

        encoder = WordEncoder(model.recipe, model.shape)
    tagger = Tagger(model.recipe, model.shape, encoder)
    tagger.load_state_dict({name: torch.tensor(expand(weights, name)) for name in tagger.state_dict()})
    return tagger
