"""Train a recipe on labelled sentences, and write the model folder."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.numpy import save

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.errors import ExtractorError
from causemine.extractor.evaluation.figures import count_matches
from causemine.extractor.extractor import Extractor
from causemine.extractor.labels import latest
from causemine.extractor.model import RECIPE, SETTINGS, TOKENIZER, WEIGHTS, Model, Tuning, open_model, write_settings
from causemine.extractor.recipe import find_recipe, load_recipe
from causemine.extractor.runtime.backend import resolve_device
from causemine.extractor.runtime.torch_backend import TorchBackend
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.card import write_card
from causemine.extractor.training.examples import Example, make_examples
from causemine.extractor.training.loop import fit
from causemine.extractor.training.objective import Objective
from causemine.extractor.training.onnx_graphs import write_graphs
from causemine.extractor.training.pretrained import load_pretrained
from causemine.extractor.training.quantise import quantise_tagger
from causemine.extractor.training.split import for_epoch, hold_out
from causemine.extractor.training.tune import tune
from causemine.extractor.training.word_gate import fit_word_gate

CHECKPOINT = "checkpoint.pt"


def train(
    recipe_name: str | Path,
    sentences: Sequence[LabelledSentence],
    out: Path,
    *,
    seed: int | None = None,
    device: str = "auto",
) -> Model:
    """Train into `out`, or carry on there if an earlier call was stopped."""
    recipe, device = load_recipe(recipe_name), resolve_device(device)
    recipe_file = find_recipe(recipe_name).read_bytes()  # it may be edited while training runs
    if seed is not None:
        recipe = replace(recipe, training=replace(recipe.training, seed=seed))
    _check_out(out)
    training, held_out = hold_out(sentences, recipe.training)
    torch.manual_seed(recipe.training.seed)
    tagger, shape, tokeniser = load_pretrained(recipe)
    epochs = [
        list(make_examples(for_epoch(training, epoch, recipe.training), tokeniser, recipe.encoder.window))
        for epoch in range(recipe.training.epochs)
    ]
    if not any(len(example.claims) for example in epochs[-1]):
        raise ExtractorError("the training data holds no claim: check its `claims` fields")
    out.mkdir(parents=True, exist_ok=True)
    objective = Objective(tagger, recipe.training).to(device)
    fit(objective, recipe, epochs, tokeniser, out / CHECKPOINT)

    (out / RECIPE).write_bytes(recipe_file)
    model = Model(str(out), out, recipe, shape, Tuning(shape.layers, {}, {}))
    write_network(model, objective.cpu(), epochs[-1], tokeniser)
    exits, f1 = tune_exits(model, objective, held_out)
    write_card(model, latest(training), len(held_out), f1)
    write_settings(out, shape, exits)
    (out / CHECKPOINT).unlink()
    return open_model(out)


def write_network(model: Model, objective: Objective, examples: Sequence[Example], tokeniser: Tokeniser) -> None:
    tagger, recipe = objective.tagger, model.recipe
    weights = quantise_tagger(tagger, examples, tokeniser)
    weights |= {f"crf.{part}": values for part, values in objective.transitions()._asdict().items()}
    if recipe.decoding.word_gate:
        weights |= fit_word_gate(tagger.encoder.words.weight, examples, tokeniser, recipe.training.seed)
    (model.folder / WEIGHTS).write_bytes(save(weights))
    tokeniser.tokenizer.save(str(model.folder / TOKENIZER), pretty=False)
    write_graphs(tagger, model.shape, weights, model.folder / "graphs")


def tune_exits(
    model: Model, objective: Objective, held_out: Sequence[LabelledSentence]
) -> tuple[dict[str, Tuning], dict[str, float]]:
    """Each exit's tuning, and its held-out F1 as shipped and without gates or quantisation."""
    decoding, texts = model.recipe.decoding, [sentence.text for sentence in held_out]
    targets = {"default": (model.shape.layers, decoding.gate_recall, decoding.precision)}
    if early := model.recipe.encoder.early_exit:
        targets["fast"] = (early, decoding.fast_gate_recall, decoding.fast_precision)
    exits, f1 = {}, {}
    for variant, (depth, gate_recall, precision) in targets.items():
        print(f"tuning {variant} on {len(held_out)} held-out sentences", file=sys.stderr)
        exits[variant] = tune(replace(model, tuning=Tuning(depth, {}, {})), held_out, gate_recall, precision)
        tuned = replace(model, tuning=exits[variant])
        unquantised = TorchBackend(objective.tagger, objective.transitions(), depth, "cpu")
        for name, backend in ((variant, None), (f"{variant}, unquantised and ungated", unquantised)):
            extractor = Extractor(tuned, device="cpu", gate=backend is None, backend=backend)
            f1[name] = count_matches(held_out, extractor.extract(texts)).f1
    return exits, f1


def _check_out(out: Path) -> None:
    if not out.exists() or (out / CHECKPOINT).exists():
        return
    if (out / SETTINGS).exists():
        raise ExtractorError(f"{out} already holds a trained model: choose a new --out, or delete it first")
    if not out.is_dir() or any(path != (out / CHECKPOINT).with_suffix(".partial") for path in out.iterdir()):
        raise ExtractorError(f"{out} holds something other than an unfinished training: choose a new --out")
