"""The pair classifier: given a cause and an effect, is it a claim, and of what relation, status and vagueness?"""

import torch
from torch import Tensor, nn
from torch.nn import functional

HEADS = 4
REACH = 6  # a word's distance from a span is told apart up to this many words
GAPS = 24
OUTPUTS = 9  # link, three relations, three statuses, two vague sides


class PairClassifier(nn.Module):
    """Pools both spans, then lets the pair attend to the sentence to find its own connective, hedge and negation."""

    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, size)
        self.narrow_norm = nn.LayerNorm(size)
        self.cause = nn.Linear(3 * size, size)
        self.effect = nn.Linear(3 * size, size)
        self.gap = nn.Embedding(2 * GAPS + 1, size)
        self.join = nn.Linear(4 * size, size)
        self.join_norm = nn.LayerNorm(size)
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size)
        self.place = nn.Embedding(2 * (2 * REACH + 1), 2 * size)
        self.hidden = nn.Linear(2 * size, 2 * size)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * size, OUTPUTS)
        for table in (self.gap, self.place):
            nn.init.normal_(table.weight, std=0.2)

    def forward(self, states: Tensor, mask: Tensor, pairs: Tensor) -> Tensor:
        """Logits [pairs, OUTPUTS] for pairs [pairs, 5]: row, cause start and end, effect start and end."""
        rows, cause, effect = pairs[:, 0], pairs[:, 1:3], pairs[:, 3:5]
        words = self.narrow_norm(self.narrow(states))
        from_cause, from_effect = (_distance(span, states.shape[1]) for span in (cause, effect))  # [pairs, words]
        regions = [
            *_span_regions(from_cause, cause),
            *_span_regions(from_effect, effect),
            from_cause * from_effect < 0,
        ]
        weights = torch.stack(regions, dim=1).to(words.dtype)
        pooled = weights / weights.sum(2, keepdim=True).clamp(min=1) @ words.index_select(0, rows)  # [pairs, 7, size]

        one, other = self.cause(pooled[:, :3].flatten(1)), self.effect(pooled[:, 3:6].flatten(1))
        gap = (effect[:, 0] - cause[:, 1] + 1).clamp(0, GAPS) - (cause[:, 0] - effect[:, 1] + 1).clamp(0, GAPS)
        pair = self.join(torch.cat([one, other, one * other, pooled[:, 6]], dim=1)) + self.gap(gap + GAPS)
        pair = self.join_norm(functional.gelu(pair))

        places = self.place(from_cause + REACH) + self.place(from_effect + 3 * REACH + 1)
        memory = self.key_value(words).index_select(0, rows) + places
        size = self.query.out_features // HEADS
        key, value = memory.reshape(-1, states.shape[1], 2, HEADS, size).permute(2, 0, 3, 1, 4)
        scores = self.query(pair).reshape(-1, HEADS, 1, size) @ key.transpose(2, 3) * size**-0.5
        attention = torch.where(mask.index_select(0, rows)[:, None, None, :], scores, -1e4).softmax(-1)
        hidden = functional.gelu(self.hidden(torch.cat([pair, (attention @ value).flatten(1)], dim=1)))
        return self.output(self.dropout(hidden))


def _distance(span: Tensor, words: int) -> Tensor:
    """Negative before the span, 0 inside it, positive after it."""
    place = torch.arange(words, device=span.device)
    return (place - span[:, :1]).clamp(-REACH, 0) + (place - span[:, 1:] + 1).clamp(0, REACH)


def _span_regions(distance: Tensor, span: Tensor) -> list[Tensor]:
    place = torch.arange(distance.shape[1], device=span.device)
    return [place == span[:, :1], place == span[:, 1:] - 1, distance == 0]
