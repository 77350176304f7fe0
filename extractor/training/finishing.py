"""After the last epoch: write the network's files, then tune and score each exit on the held-out sentences."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from safetensors.numpy import save

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.evaluation.measures import MEASURES
from causemine.extractor.extractor import Extractor, accepted
from causemine.extractor.model import TOKENIZER, WEIGHTS, Model, Tuning, read_exits
from causemine.extractor.recipe import Recipe
from causemine.extractor.runtime.cascade import Cascade
from causemine.extractor.runtime.claims import find_claims
from causemine.extractor.runtime.prepare import Preparer
from causemine.extractor.runtime.torch_backend import TorchBackend
from causemine.extractor.tokens import Tokeniser
from causemine.extractor.training.examples import Example
from causemine.extractor.training.objective import Objective
from causemine.extractor.training.onnx_graphs import write_graphs
from causemine.extractor.training.quantise import quantise_tagger
from causemine.extractor.training.tune import tune
from causemine.extractor.training.word_gate import adapt_word_gate, fit_word_gate
from causemine.extractor.weights import load_weights

# Without one, the pairs that the classifier rejects would be claims too.
UNTUNED_THRESHOLD = 0.25


def write_network(
    model: Model, objective: Objective, examples: Sequence[Example], tokeniser: Tokeniser, base: Model | None
) -> None:
    tagger, recipe = objective.tagger, model.recipe
    if recipe.runs_in_int8:
        weights = quantise_tagger(tagger, examples, tokeniser)
        write_graphs(tagger, model.shape, weights, model.folder / "graphs")
    else:
        weights = {name: tensor.contiguous().numpy() for name, tensor in tagger.state_dict().items()}
    weights |= {f"crf.{part}": values for part, values in objective.transitions()._asdict().items()}
    if recipe.decoding.word_gate and base:
        weights |= adapt_word_gate(load_weights(base.folder), examples, tokeniser, recipe.training.seed)
    elif recipe.decoding.word_gate:
        weights |= fit_word_gate(tagger.encoder.words.weight, examples, tokeniser, recipe.training.seed)
    (model.folder / WEIGHTS).write_bytes(save(weights))
    tokeniser.tokenizer.save(str(model.folder / TOKENIZER), pretty=False)


def untuned_exit(recipe: Recipe, base: Model | None, variant: str, depth: int) -> Tuning:
    priors = read_exits(base.folder) if base else {}
    return priors.get(variant, Tuning(depth, {}, {}, UNTUNED_THRESHOLD * bool(recipe.heads.pair_size)))


def tune_exits(
    model: Model, objective: Objective, tokeniser: Tokeniser, held_out: Sequence[LabelledSentence], base: Model | None
) -> tuple[dict[str, Tuning], dict[str, float]]:
    """Each exit's tuning, and its held-out F1 as shipped and without gates or quantisation."""
    recipe, decoding = model.recipe, model.recipe.decoding
    targets = {"default": (model.shape.layers, decoding.gate_recall, decoding.precision)}
    if early := recipe.encoder.early_exit:
        targets["fast"] = (early, decoding.fast_gate_recall, decoding.fast_precision)
    exits, figures = {}, {}
    for variant, (depth, gate_recall, precision) in targets.items():
        exits[variant] = untuned_exit(recipe, base, variant, depth)
        if not held_out:
            continue
        if decoding.calibrate:
            print(f"tuning {variant} on {len(held_out)} held-out sentences", file=sys.stderr)
            exits[variant] = tune(replace(model, tuning=exits[variant]), held_out, gate_recall, precision)
            if not exits[variant].calibration:
                print(
                    f"too few held-out claims: {variant} has no gates, and an uncalibrated confidence", file=sys.stderr
                )
        tuned = replace(model, tuning=exits[variant])
        predictions = Extractor(tuned, device="cpu").extract(sentence.text for sentence in held_out)
        figures[variant] = MEASURES[recipe.training.measure](held_out, predictions).f1
        if recipe.runs_in_int8 and recipe.training.voters == 1:
            figures[f"{variant}, unquantised and ungated"] = score_unquantised(tuned, objective, tokeniser, held_out)
    return exits, figures


def score_unquantised(
    model: Model, objective: Objective, tokeniser: Tokeniser, sentences: Sequence[LabelledSentence]
) -> float:
    """The recipe's measure, for the network as it stands in memory."""
    backend = TorchBackend(objective.tagger, objective.transitions(), model.tuning.depth, str(objective.device))
    prepared = Preparer(model, gate=False, tokeniser=tokeniser).prepare([sentence.text for sentence in sentences])
    pairs = Cascade(model, backend, tokeniser, gate=False).run(prepared)
    predictions = accepted(find_claims(model, tokeniser, prepared, pairs), model.min_confidence)
    return MEASURES[model.recipe.training.measure](sentences, predictions).f1
