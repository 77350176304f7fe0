"""Train a recipe on labelled sentences, and write the model folder."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import tomli_w
import torch

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.errors import ExtractorError
from causemine.extractor.labels import latest
from causemine.extractor.model import RECIPE, SETTINGS, Model, Tuning, open_model, write_settings
from causemine.extractor.recipe import Recipe, Training
from causemine.extractor.recipe_files import as_tables, load_recipe
from causemine.extractor.runtime.backend import resolve_device
from causemine.extractor.training.card import write_card
from causemine.extractor.training.examples import examples_by_sentence
from causemine.extractor.training.finishing import score_unquantised, tune_exits, untuned_exit, write_network
from causemine.extractor.training.loop import fit
from causemine.extractor.training.rehearsal import rehearsals
from causemine.extractor.training.span_loss import longest_span
from causemine.extractor.training.split import for_epoch, hold_out
from causemine.extractor.training.start import load_start, with_heads
from causemine.extractor.training.voters import BEGUN, train_voters

CHECKPOINT = "checkpoint.pt"


def fine_tuning_recipe(base: Model, name_or_path: str | Path, changes: Sequence[str] = ()) -> Recipe:
    """The parts and the decoding of `base`, trained as the named recipe says."""
    if base.recipe.rules.filter:
        raise ExtractorError(f"{base.name} is made of rules, and has no weights to fine-tune: leave out --from")
    if base.other_voters:
        raise ExtractorError(f"{base.name} has several voters: fine-tune one of them, such as {base.name}/voter-1")
    recipe = load_recipe(name_or_path, changes, base=replace(base.recipe, training=Training()))
    decoding = replace(base.recipe.decoding, word_gate=recipe.decoding.word_gate)
    if replace(recipe, training=base.recipe.training, decoding=decoding) != base.recipe:
        raise ExtractorError(
            f"the parts of {base.name} are fixed: with --from, set only [training], and [decoding] but for word_gate"
        )
    return recipe


def train(
    recipe: Recipe,
    sentences: Sequence[LabelledSentence],
    out: Path,
    *,
    validation: Sequence[LabelledSentence] = (),
    base: Model | None = None,
    device: str = "auto",
) -> Model:
    """Train into `out`, or carry on there if an earlier call was stopped. `base` is a model to fine-tune."""
    device = resolve_device(device)
    _check_out(out, recipe)
    training, held_out = (list(sentences), latest(validation)) if validation else hold_out(sentences, recipe.training)
    if not any(sentence.claims for sentence in training):
        raise ExtractorError("the training data holds no claim: check its `claims` fields")
    if recipe.training.patience and not held_out:
        raise ExtractorError("patience needs held-out sentences: set training.held_out, or give --validation")
    if recipe.rules.filter:
        from causemine.extractor.rules.training import train_rules

        model, figures = train_rules(recipe, latest(training), held_out, out)
        exits, epochs = {"default": model.tuning}, ""
    else:
        train_voters(
            recipe,
            out,
            (sentences, validation, base and base.hash),
            lambda voter, folder: train(voter, sentences, folder, validation=validation, base=base, device=device),
        )
        model, exits, figures, epochs = _train_network(recipe, training, held_out, out, base, device)
    (out / RECIPE).write_text(tomli_w.dumps(as_tables(model.recipe)), encoding="utf-8")
    write_card(model, base, latest(training), epochs, len(held_out), figures)
    write_settings(out, model.shape, exits)
    for name in (CHECKPOINT, BEGUN):
        (out / name).unlink(missing_ok=True)
    return open_model(out)


def _train_network(
    recipe: Recipe,
    training: Sequence[LabelledSentence],
    held_out: Sequence[LabelledSentence],
    out: Path,
    base: Model | None,
    device: str,
) -> tuple[Model, dict[str, Tuning], dict[str, float], str]:
    torch.manual_seed(recipe.training.seed)
    start, shape, tokeniser = load_start(recipe, [sentence.text for sentence in training], base)
    rehearsed = rehearsals(base, recipe.training)
    windows = examples_by_sentence([*training, *chain(*rehearsed)], tokeniser, recipe)
    examples = [example for sentence in (*latest(training), *rehearsed[0]) for example in windows[sentence]]
    too_long = f"longer than the window of {recipe.encoder.window} pieces"
    if not any(len(example.claims) for example in examples):
        raise ExtractorError(f"every claim is {too_long}: raise encoder.window")
    if left_out := [sentence.id for sentence in training if sentence.claims and not windows[sentence]]:
        print(
            f"{len(left_out)} sentences, such as {left_out[0]!r}, are left out: a claim is {too_long}", file=sys.stderr
        )
    epochs = [
        [example for sentence in for_epoch(training, epoch, recipe.training) + old for example in windows[sentence]]
        for epoch, old in enumerate(rehearsed)
    ]
    if recipe.heads.output == "spans" and not recipe.heads.longest_span:
        recipe = replace(recipe, heads=replace(recipe.heads, longest_span=longest_span(examples)))
    objective = with_heads(start, recipe, shape).to(device)
    model = Model(str(out), out, recipe, shape, untuned_exit(recipe, base, "default", shape.layers))
    out.mkdir(parents=True, exist_ok=True)
    score = partial(score_unquantised, model, objective, tokeniser, held_out)
    progress = fit(objective, recipe, epochs, tokeniser, out / CHECKPOINT, score, (base and base.hash, held_out))
    write_network(model, objective.cpu(), examples, tokeniser, base)
    exits, figures = tune_exits(model, objective, tokeniser, held_out, base)
    kept = f"those of epoch {progress.kept_epoch} of {len(progress.losses)}"
    if progress.averaged:
        kept = f"the mean over the last {recipe.training.averaged_share:.0%} of {len(progress.losses)} epochs"
    return model, exits, figures, kept


def _check_out(out: Path, recipe: Recipe) -> None:
    unfinished = out / (BEGUN if recipe.training.voters > 1 else CHECKPOINT)
    if not out.exists() or (not recipe.rules.filter and unfinished.exists()):
        return
    if (out / SETTINGS).exists():
        raise ExtractorError(f"{out} already holds a trained model: choose a new --out, or delete it first")
    if not out.is_dir() or any(path != (out / CHECKPOINT).with_suffix(".partial") for path in out.iterdir()):
        raise ExtractorError(
            f"{out} holds something other than an unfinished training of this recipe: choose a new --out"
        )
