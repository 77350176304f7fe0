"""SpERT's loss: labelled spans against a sample of the others, and labelled pairs against their reverses."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from causemine.extractor.network.spans import SIDES, SpanExit
from causemine.extractor.training.examples import Example

SPAN_PERCENTILE = 99


def longest_span(examples: Sequence[Example]) -> int:
    claims = np.concatenate([example.claims for example in examples])
    return int(np.ceil(np.percentile(claims[:, [1, 3]] - claims[:, [0, 2]], SPAN_PERCENTILE)))


def span_loss(exit_: SpanExit, states: Tensor, mask: Tensor, examples: Sequence[Example], negatives: int) -> Tensor:
    """With `negatives` 0, every unlabelled span counts."""
    logits, counted = exit_.span_logits(states, mask)
    labelled = [[row, *claim[:4]] for row, example in enumerate(examples) for claim in example.claims.tolist()]
    pairs = torch.tensor(labelled, dtype=torch.int64, device=states.device).reshape(-1, 5)
    kinds = torch.zeros_like(counted, dtype=torch.int64)
    for side, spans in zip(SIDES, (pairs[:, :3], pairs[:, [0, 3, 4]]), strict=True):
        row, start, end = spans[spans[:, 2] - spans[:, 1] <= kinds.shape[2]].T
        kinds[row, start, end - start - 1] = side
    if negatives:
        draws = (torch.rand(counted.shape, device=states.device) * counted).flatten(1)
        least = draws.topk(min(negatives, draws.shape[1])).values[:, -1:]
        counted = counted & (draws >= least).view_as(counted) | (kinds > 0)
    related = exit_.relation_logits(states, torch.cat([pairs, pairs[:, [0, 3, 4, 1, 2]]]))
    truth = (torch.arange(len(related), device=states.device) < len(pairs)).float()
    return functional.cross_entropy(
        logits[counted], kinds[counted], reduction="sum"
    ) + functional.binary_cross_entropy_with_logits(related, truth, reduction="sum")
