"""The optimiser that a recipe names, and the course of its rates."""

from collections import defaultdict

import numpy as np
import torch
from torch import nn

from causemine.extractor.recipe import Training
from causemine.extractor.training.objective import Objective


def make_optimiser(objective: Objective, settings: Training) -> torch.optim.Optimizer:
    tagger = objective.tagger
    rates = dict.fromkeys(objective.parameters(), settings.crf_rate)
    rates |= dict.fromkeys(tagger.parameters(), settings.head_rate)
    rates |= dict.fromkeys(tagger.encoder.parameters(), settings.encoder_rate)
    by_rate: dict[float, list[nn.Parameter]] = defaultdict(list)
    for parameter, rate in rates.items():
        if parameter.requires_grad:
            by_rate[rate].append(parameter)
    groups = [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
    if settings.optimiser == "nadam":
        return torch.optim.NAdam(groups, weight_decay=settings.weight_decay, decoupled_weight_decay=True, foreach=True)
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)


def rate_share(progress: float, settings: Training) -> float:
    """Straight lines: up from 0 during the warm-up, then through each epoch's final share, or else down to 0."""
    shares = settings.rate_shares or (float(bool(settings.halve_after)),)
    ends = [((place + 1) / len(shares), share) for place, share in enumerate(shares)]
    corners = [(0.0, 0.0), (settings.warmup, 1.0), *(end for end in ends if end[0] > settings.warmup)]
    return float(np.interp(progress, *np.transpose(corners)))
