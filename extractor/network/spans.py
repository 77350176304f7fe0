"""SpERT's exit (Eberts and Ulges 2019): classify every span of words, then judge the pair that is kept."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from causemine.extractor.recipe import Heads
from causemine.extractor.scheme.tags import Role

WIDTH_SIZE = 25
SIDES = (Role.CAUSE, Role.EFFECT)


class SpanExit(nn.Module):
    """`states` are [rows, 1 + words, width]: the opening marker's, then the words'. `mask` covers the words."""

    def __init__(self, width: int, settings: Heads) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.lengths = nn.Embedding(settings.longest_span, WIDTH_SIZE)
        self.of_span, self.of_sentence, self.of_length = (nn.Linear(size, 3) for size in (width, width, WIDTH_SIZE))
        self.relation = nn.Linear(3 * width + 2 * WIDTH_SIZE, 1)
        nn.init.normal_(self.lengths.weight, std=0.02)

    def span_logits(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [rows, start, length - 1, (none, cause, effect)], and which spans end within their row."""
        states = self.dropout(states)
        words = pooled = states[:, 1:]
        logits = []
        for extra in range(min(self.lengths.num_embeddings, words.shape[1])):
            pooled = torch.maximum(pooled[:, : words.shape[1] - extra], words[:, extra:])
            logits.append(functional.pad(self.of_span(pooled), (0, 0, 0, extra)))
        context = self.of_sentence(states[:, :1, None]) + self.of_length(self.lengths.weight[: len(logits)])
        place = torch.arange(words.shape[1], device=words.device)
        fits = place[:, None] + place[: len(logits)] < mask.sum(1)[:, None, None]
        return (torch.stack(logits, dim=2) + context).float(), fits

    def relation_logits(self, states: Tensor, pairs: Tensor) -> Tensor:
        """For pairs [pairs, 5]: row, cause start and end, effect start and end."""
        words, starts, ends = states[pairs[:, 0], 1:], pairs[:, 1::2], pairs[:, 2::2]
        lengths = self.lengths((ends - starts - 1).clamp(max=self.lengths.num_embeddings - 1))
        place = torch.arange(words.shape[1], device=words.device)
        pooled = []
        for start, end in (*zip(starts.T, ends.T, strict=True), (ends.amin(1), starts.amax(1))):
            inside = ((start[:, None] <= place) & (place < end[:, None]))[:, :, None]
            pooled.append(words.masked_fill(~inside, -1e4).amax(1) * inside.any(1))
        return self.relation(self.dropout(torch.cat([*pooled, lengths.flatten(1)], dim=1)))[:, 0].float()

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's longest cause with its longest effect, and their log P [pairs, 2], with the relation's."""
        logits, fits = self.span_logits(states, mask)
        chances, kinds = logits.log_softmax(3).max(3)
        longest = chances.shape[2]
        rank = torch.arange(longest, device=states.device) + chances.exp() / 2  # of equal lengths, the likeliest
        ranked = torch.stack([torch.where(fits & (kinds == side), rank, -1).flatten(1) for side in SIDES], dim=1)
        best, chosen = ranked.max(2)  # [rows, 2]
        rows = (best >= 0).all(1).nonzero()[:, 0]
        starts, extra = chosen[rows] // longest, chosen[rows] % longest
        pairs = torch.cat([rows[:, None], torch.stack([starts, starts + extra + 1], dim=2).flatten(1)], dim=1)
        related = functional.logsigmoid(self.relation_logits(states, pairs))
        return pairs, chances[rows[:, None], starts, extra] + related[:, None] / 2
