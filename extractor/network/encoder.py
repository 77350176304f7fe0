"""A BERT or RoBERTa encoder whose layers can be run a few at a time, so that gates and exits can stand between them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.recipe import Encoder, EncoderShape

# cuDNN plans its attention anew for every shape, and nearly every batch here has a new one.
torch.backends.cuda.enable_cudnn_sdp(False)


class Dropout(nn.Dropout):
    """Cuts four draws from each 64-bit random number: on a CPU, torch's own dropout takes a tenth of a step."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        bits = torch.empty(-(-states.numel() // 4), dtype=torch.int64, device=states.device).random_(-(2**63), None)
        kept = bits.view(torch.int16)[: states.numel()].view(states.shape) >= round((self.p - 0.5) * 2**16)
        return states * (kept.view(torch.uint8).to(states.dtype) / (1 - self.p))


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        self.heads = shape.heads
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, eps=shape.epsilon)
        self.expand = nn.Linear(shape.width, shape.inner)
        self.contract = nn.Linear(shape.inner, shape.width)
        self.norm = nn.LayerNorm(shape.width, eps=shape.epsilon)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        rows, pieces, width = states.shape
        query, key, value = self.qkv(states).view(rows, pieces, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        visible = mask[:, None, None, :]
        if self.training and not states.is_cuda:  # the fused kernel's backward pass is slow on a CPU
            scores = (query * query.shape[-1] ** -0.5 @ key.transpose(2, 3)).float() - 1e4 * ~visible
            context = scores.softmax(-1) @ value
        else:
            context = functional.scaled_dot_product_attention(query, key, value, visible)
        states = self.mix_norm(states + self.dropout(self.mix(context.transpose(1, 2).reshape(rows, pieces, width))))
        return self.norm(states + self.dropout(self.contract(functional.gelu(self.expand(states)))))


class Bert(nn.Module):
    def __init__(self, shape: EncoderShape, settings: Encoder) -> None:
        super().__init__()
        self.words = nn.Embedding(shape.vocabulary, shape.width).requires_grad_(not settings.freeze_words)
        self.positions = nn.Embedding(settings.window, shape.width)
        self.norm = nn.LayerNorm(shape.width, eps=shape.epsilon)
        self.dropout = Dropout(settings.dropout)
        self.layers = nn.ModuleList(Layer(shape, settings.dropout) for _ in range(shape.layers))
        if settings.frozen_layers:  # the backward pass then stops above them
            for part in (self.words, self.positions, self.norm, *self.layers[: settings.frozen_layers]):
                part.requires_grad_(False)

    def embed(self, ids: Tensor, words: Sequence[Sequence[str]] = ()) -> Tensor:
        """Only an encoder of whole words reads `words`."""
        return self.dropout(self.norm(self.words(ids) + self.positions.weight[: ids.shape[1]]))

    def forward(self, states: Tensor, mask: Tensor, first: int, last: int) -> Tensor:
        """Take states [rows, pieces, width] from depth `first` to depth `last`."""
        for index in range(first, last):
            states = self.layers[index](states, mask)
        return states
