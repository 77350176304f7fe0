"""The optional layers between the encoder and the CRF: the paper's BiLSTM and multi-head self-attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class BiLstm(nn.Module):
    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.width = 2 * size
        self.lstm = nn.LSTM(width, size, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(states, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True, total_length=states.shape[1])[0]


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
