"""The optimiser's loop. Stopped at any moment, it carries on from its checkpoint to the same weights."""

import hashlib
import io
import pickle
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from causemine.extractor.errors import ExtractorError
from causemine.extractor.recipe import Recipe
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.examples import Example, collate, plan_epoch
from causemine.extractor.training.objective import Objective
from causemine.extractor.training.optimiser import make_optimiser, rate_share

CHECKPOINT_SECONDS = 120
AVERAGED_EVERY = 8  # batches; neighbouring states hardly differ


@dataclass
class Progress:
    fingerprint: str
    batch: int = 0
    loss: float = 0.0  # summed over the epoch's batches so far
    losses: list[float] = field(default_factory=list)  # of each finished epoch
    scores: list[float] = field(default_factory=list)  # on the held-out sentences, where the recipe has patience
    kept: dict[str, Tensor] = field(default_factory=dict)  # the weights to end with: the best epoch's, or a mean
    averaged: int = 0  # how many states that mean is of

    @property
    def kept_epoch(self) -> int:
        """Counted from 1. Of equal scores the later wins, so that a start with nothing found does not end training."""
        return len(self.losses) - int(np.argmax(self.scores[::-1] or [0]))

    def add_to_mean(self, weights: Mapping[str, Tensor]) -> None:
        self.averaged += 1
        for name, weight in weights.items():
            if name in self.kept:
                self.kept[name].lerp_(weight.detach(), 1 / self.averaged)
            else:
                self.kept[name] = weight.detach().clone()

    def halvings(self, after: int) -> int:
        count, stale, lowest = 0, 0, np.inf
        for loss in self.losses if after else ():
            stale, lowest = 0 if loss < lowest else stale + 1, min(loss, lowest)
            if stale > after:
                count, stale = count + 1, 0
        return count


def fit(
    objective: Objective,
    recipe: Recipe,
    epochs: Sequence[Sequence[Example]],
    tokeniser: Tokeniser,
    checkpoint: Path,
    score: Callable[[], float],
    origin: object,
) -> Progress:
    """Train on each epoch's examples in turn. End with the last weights, their mean, or those that `score` liked best.

    A checkpoint is taken up only if the recipe, the examples and `origin`, which is all else that counts, are the same.
    """
    settings = recipe.training
    optimiser = make_optimiser(objective, settings)
    peaks = [group["lr"] for group in optimiser.param_groups]
    trained = {name: weight for name, weight in objective.named_parameters() if weight.requires_grad}
    progress = Progress(_fingerprint(recipe, epochs, origin))
    if checkpoint.exists():
        progress = _resume(checkpoint, progress.fingerprint, objective, optimiser)

    def save() -> None:
        state = {"weights": trained, "optimiser": optimiser.state_dict(), "progress": vars(progress)}
        torch.save(state, buffer := io.BytesIO())  # torch would report a full disk as an internal error
        (partial := checkpoint.with_suffix(".partial")).write_bytes(buffer.getbuffer())
        partial.replace(checkpoint)

    saved_at = time.monotonic()
    while (epoch := len(progress.losses)) < len(epochs) and epoch - progress.kept_epoch < max(settings.patience, 1):
        random = np.random.default_rng([settings.seed, epoch])
        plan = plan_epoch(epochs[epoch], settings.batch_tokens, random, settings.batch_sentences)
        label, done, annealed = (
            f"epoch {epoch + 1}/{len(epochs)}",
            progress.batch,
            progress.halvings(settings.halve_after),
        )
        objective.train()
        for indices in (bar := tqdm(plan[done:], label, len(plan), initial=done, unit="batch", mininterval=2)):
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save()
                saved_at = time.monotonic()
            elapsed = (epoch + (progress.batch + 0.5) / len(plan)) / len(epochs)
            share = rate_share(elapsed, settings) / 2**annealed
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * share
            # Seeding each step makes dropout independent of where a run was resumed.
            torch.manual_seed(hash((settings.seed, epoch, progress.batch)))
            examples = [epochs[epoch][index] for index in indices]
            loss = objective(examples, *collate(examples, tokeniser))
            loss.backward()
            if not torch.nn.utils.clip_grad_norm_(trained.values(), 5.0).isfinite():
                raise ExtractorError(f"training diverged in {label}: lower the recipe's rates")
            optimiser.step()
            optimiser.zero_grad()
            if elapsed > 1 - settings.averaged_share and progress.batch % AVERAGED_EVERY == 0:
                progress.add_to_mean(trained)
            progress.batch, progress.loss = progress.batch + 1, progress.loss + loss.item()
            bar.set_postfix(loss=f"{progress.loss / progress.batch:.2f}", refresh=False)
        progress.losses.append(progress.loss / max(progress.batch, 1))
        progress.batch, progress.loss = 0, 0.0
        if settings.patience:
            progress.scores.append(score())
            print(f"{label}: held-out {settings.measure} F1 {progress.scores[-1]:.3f}", file=sys.stderr)
            if progress.kept_epoch == epoch + 1:
                progress.kept = {name: weight.detach().clone() for name, weight in trained.items()}
    save()
    objective.load_state_dict(progress.kept, strict=False)
    objective.eval()
    return progress


def _resume(checkpoint: Path, fingerprint: str, objective: Objective, optimiser: torch.optim.Optimizer) -> Progress:
    try:
        saved = torch.load(checkpoint, map_location=objective.device, weights_only=True)
        progress = Progress(**saved["progress"])
    except (EOFError, KeyError, RuntimeError, pickle.UnpicklingError):
        raise ExtractorError(f"{checkpoint} is damaged: delete it to start again") from None
    if progress.fingerprint != fingerprint:
        raise ExtractorError(f"{checkpoint.parent} was begun with another recipe or other data: choose a new --out")
    objective.load_state_dict(saved["weights"], strict=False)  # frozen weights come from where they came at first
    optimiser.load_state_dict(saved["optimiser"])
    return progress


def _fingerprint(recipe: Recipe, epochs: Sequence[Sequence[Example]], origin: object) -> str:
    digest = hashlib.sha256(repr((recipe.encoder, recipe.words, recipe.heads, recipe.training, origin)).encode())
    for examples in epochs:
        for example in examples:
            digest.update(example.ids.tobytes() + example.claims.tobytes())
    return digest.hexdigest()
