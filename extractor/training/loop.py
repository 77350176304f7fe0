"""The optimiser's loop. Stopped at any moment, it carries on from its checkpoint to the same weights."""

import hashlib
import io
import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from causemine.extractor.errors import ExtractorError
from causemine.extractor.recipe import Recipe, Training
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.examples import Example, collate, plan_epoch
from causemine.extractor.training.objective import Objective

CHECKPOINT_SECONDS = 120


@dataclass
class Position:
    epoch: int = 0
    batch: int = 0
    fingerprint: str = ""  # of the recipe and of the examples that training has drawn on so far


def fit(
    objective: Objective, recipe: Recipe, epochs: Sequence[Sequence[Example]], tokeniser: Tokeniser, checkpoint: Path
) -> None:
    """Train on each epoch's examples in turn."""
    settings, device = recipe.training, objective.crf.transitions.device
    optimiser = _optimiser(objective, settings)
    peaks = [group["lr"] for group in optimiser.param_groups]
    position = Position()
    if checkpoint.exists():
        try:
            saved = torch.load(checkpoint, map_location=device, weights_only=True)
        except (EOFError, RuntimeError, pickle.UnpicklingError):
            raise ExtractorError(f"{checkpoint} is damaged: delete it to start again") from None
        position = Position(**saved["position"])
        if position.fingerprint != _fingerprint(recipe, epochs[: position.epoch + 1]):
            raise ExtractorError(f"{checkpoint.parent} was begun with another recipe or other data: choose a new --out")
        objective.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])

    def save() -> None:
        state = {"weights": objective.state_dict(), "optimiser": optimiser.state_dict(), "position": vars(position)}
        torch.save(state, buffer := io.BytesIO())  # torch would report a full disk as an internal error
        (partial := checkpoint.with_suffix(".partial")).write_bytes(buffer.getbuffer())
        partial.replace(checkpoint)

    objective.train()
    saved_at = time.monotonic()
    for epoch in range(position.epoch, len(epochs)):
        plan = plan_epoch(epochs[epoch], settings.batch_tokens, np.random.default_rng([settings.seed, epoch]))
        done = position.batch if epoch == position.epoch else 0
        position = Position(epoch, done, _fingerprint(recipe, epochs[: epoch + 1]))
        label, losses = f"epoch {epoch + 1}/{len(epochs)}", []
        for indices in (bar := tqdm(plan[done:], label, len(plan), initial=done, unit="batch", mininterval=2)):
            progress = (epoch + (position.batch + 0.5) / len(plan)) / len(epochs)
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * _rate_share(progress, settings)
            # Seeding each step makes dropout independent of where a run was resumed.
            torch.manual_seed(hash((settings.seed, epoch, position.batch)))
            examples = [epochs[epoch][index] for index in indices]
            loss = objective(examples, *collate(examples, tokeniser))
            loss.backward()
            if not torch.nn.utils.clip_grad_norm_(objective.parameters(), 5.0).isfinite():
                raise ExtractorError(f"training diverged in {label}: lower the recipe's rates")
            optimiser.step()
            optimiser.zero_grad()
            position.batch += 1
            losses.append(loss.item())
            bar.set_postfix(loss=f"{np.mean(losses[-200:]):.2f}", refresh=False)
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save()
                saved_at = time.monotonic()
        save()
    objective.eval()


def _rate_share(progress: float, settings: Training) -> float:
    """Straight lines: up from 0 during the warm-up, then through each epoch's final share, or else down to 0."""
    shares = settings.rate_shares or (0.0,)
    ends = [((place + 1) / len(shares), share) for place, share in enumerate(shares)]
    corners = [(0.0, 0.0), (settings.warmup, 1.0), *(end for end in ends if end[0] > settings.warmup)]
    return float(np.interp(progress, *np.transpose(corners)))


def _optimiser(objective: Objective, settings: Training) -> torch.optim.Optimizer:
    tagger = objective.tagger
    parts = [
        (tagger.encoder.parameters(), settings.encoder_rate),
        ([*tagger.gates.parameters(), *tagger.exits.parameters()], settings.head_rate),
        (objective.crf.parameters(), settings.crf_rate),
    ]
    groups = [{"params": [p for p in parameters if p.requires_grad], "lr": rate} for parameters, rate in parts]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)


def _fingerprint(recipe: Recipe, epochs: Sequence[Sequence[Example]]) -> str:
    digest = hashlib.sha256(repr((recipe.encoder, recipe.heads, recipe.training)).encode())
    for examples in epochs:
        for example in examples:
            digest.update(example.ids.tobytes() + example.claims.tobytes())
    return digest.hexdigest()
