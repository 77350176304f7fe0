"""The optional layers between the encoder and the tags: BiLSTM, dilated convolutions and multi-head self-attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.network.encoder import Dropout
from causemine.extractor.network.precision import mixed_precision
from causemine.extractor.network.recurrence import DroppedRecurrence
from causemine.extractor.recipe import Heads

DILATIONS = (1, 2, 4, 1)


class BiLstm(nn.Module):
    """`dropout` is variational: each row and direction draws one mask for its inputs and one for its state."""

    def __init__(self, width: int, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.width, self.dropout = 2 * size, Dropout(dropout)
        self.ahead, self.back = _keras_lstm(width, size), _keras_lstm(width, size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        # Mirroring each row within its length keeps the padding last. Packing would forgo the CPU's fused kernel.
        place = mask.long().cumsum(1) - 1
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - place, 0)[:, :, None]
        back = self._run(self.back, states.gather(1, mirror.expand_as(states)))
        both = torch.cat([self._run(self.ahead, states), back.gather(1, mirror.expand_as(back))], dim=2)
        return both * mask[:, :, None].to(both.dtype)

    def _run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        steps = states.transpose(0, 1)
        if not (self.training and self.dropout.p):
            return lstm(steps)[0].transpose(0, 1)
        from_input, from_state, input_bias, state_bias = lstm.parameters()
        kept_inputs, kept_state = (
            self.dropout(from_state.new_ones(len(states), size)) for size in (lstm.input_size, lstm.hidden_size)
        )
        with mixed_precision(states.device):
            inputs = functional.linear((steps * kept_inputs).contiguous(), from_input, input_bias + state_bias)
        return DroppedRecurrence.apply(inputs, from_state, kept_state).transpose(0, 1)


class DilatedCnn(nn.Module):
    """The paper's IDCNN: convolutions over three words that lie ever further apart."""

    def __init__(self, width: int, filters: int, dropout: float) -> None:
        super().__init__()
        self.width, self.dropout = filters, Dropout(dropout)
        widths = [width] + [filters] * (len(DILATIONS) - 1)
        self.layers = nn.ModuleList(nn.Linear(3 * width, filters) for width in widths)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        kind = states.dtype
        with mixed_precision(states.device, self.training):
            for depth, (layer, gap) in enumerate(zip(self.layers, DILATIONS, strict=True)):
                states = (self.dropout(states) if depth else states) * mask[:, :, None].to(states.dtype)
                padded = functional.pad(states, (0, 0, gap, gap))
                states = layer(torch.cat([padded[:, : -2 * gap], states, padded[:, 2 * gap :]], dim=2)).relu()
        return states.to(kind)


class SelfAttention(nn.Module):
    """As in the paper, the heads' output is joined to their input, not added to it."""

    def __init__(self, width: int, heads: int, head_size: int) -> None:
        super().__init__()
        self.heads, self.width = heads, width + heads * head_size
        self.qkv = nn.Linear(width, 3 * heads * head_size, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.qkv(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        context = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        return torch.cat([states, context.transpose(1, 2).flatten(2)], dim=2)


def context_layers(width: int, settings: Heads) -> tuple[nn.ModuleList, int]:
    """The layers, each to be called with states and their mask, and the width of the last one's output."""
    layers = nn.ModuleList()
    if settings.lstm_size:
        layers.append(lstm := BiLstm(width, settings.lstm_size, settings.dropout if settings.variational else 0.0))
        width = lstm.width
    if settings.dilated_filters:
        layers.append(cnn := DilatedCnn(width, settings.dilated_filters, settings.dropout))
        width = cnn.width
    if settings.attention_heads:
        layers.append(attention := SelfAttention(width, settings.attention_heads, settings.attention_head_size))
        width = attention.width
    return layers, width


@torch.no_grad()
def _keras_lstm(width: int, size: int) -> nn.LSTM:
    """The paper's models were made in Keras, whose LSTM starts from other weights than torch's."""
    lstm = nn.LSTM(width, size)
    from_input, from_state, input_bias, state_bias = lstm.parameters()
    nn.init.xavier_uniform_(from_input)
    nn.init.orthogonal_(from_state)
    input_bias.zero_()
    state_bias.zero_()[size : 2 * size] = 1  # the forget gate
    return lstm
