import json
import shutil

import numpy as np
import pytest

from causemine.extractor import Extractor, ExtractorError
from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.evaluation.figures import count_matches
from causemine.extractor.recipe import Training
from causemine.extractor.recipe_files import load_recipe
from causemine.extractor.runtime.torch_backend import TorchBackend
from causemine.extractor.training import finishing, loop
from causemine.extractor.training.split import for_epoch, hold_out
from causemine.extractor.training.train import train
from causemine.extractor.weights import load_weights
from causemine.jobs.cli import main

WITH_PAIRS = "gates = [1]\nearly_exit = 1\n[heads]\npair_size = 32\n[decoding]\nall_pairs = true\nword_gate = true"
AS_IN_THE_PAPER = "[heads]\nlstm_size = 16\nattention_heads = 3"


@pytest.fixture
def recipe(tiny_encoder, tmp_path_factory):
    """Writes recipes over a tiny untrained BERT."""

    def write(parts, epochs=20):
        training = f"epochs = {epochs}\nbatch_tokens = 100\nencoder_rate = 4e-3\nhead_rate = 5e-3\nheld_out = 8"
        path = tmp_path_factory.mktemp("recipe") / "recipe.toml"
        path.write_text(f"[training]\n{training}\n[encoder]\nname = '{tiny_encoder}'\n{parts}")
        return path

    return write


@pytest.mark.parametrize(
    ("parts", "relations"), [(WITH_PAIRS, ("causes", "reduces", "")), (AS_IN_THE_PAPER, ("causes", ""))]
)
def test_a_recipe_learns_and_its_folder_runs_on_both_backends(recipe, tiny_corpus, tmp_path, parts, relations):
    sentences = tiny_corpus(relations)
    model = train(load_recipe(recipe(parts, epochs=40)), sentences, tmp_path / "model", device="cpu")
    assert not list(model.folder.glob("checkpoint*"))
    assert "unquantised" in (model.folder / "README.md").read_text()
    for backend in (None, TorchBackend.load(model, load_weights(model.folder), "cpu")):
        predictions = Extractor(tmp_path / "model", device="cpu", backend=backend).extract(s.text for s in sentences)
        assert count_matches(sentences, predictions).f1 > 0.95


@pytest.mark.parametrize("averaged_share", [0, 0.9])
def test_an_interrupted_training_ends_with_the_same_weights(recipe, tiny_corpus, tmp_path, monkeypatch, averaged_share):
    path, collate, steps = recipe(WITH_PAIRS, epochs=3), loop.collate, iter(range(14))
    path.write_text(path.read_text().replace("[training]", f"[training]\naveraged_share = {averaged_share}"))
    train(load_recipe(path), tiny_corpus(), tmp_path / "whole", device="cpu")

    def collate_until_interrupted(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return collate(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "collate", collate_until_interrupted)
        train(load_recipe(path), tiny_corpus(), tmp_path / "resumed", device="cpu")
    shutil.copytree(tmp_path / "resumed", tmp_path / "reseeded")
    with pytest.raises(ExtractorError, match="another recipe or other data"):
        train(load_recipe(path, ["training.seed=1"]), tiny_corpus(), tmp_path / "reseeded", device="cpu")
    train(load_recipe(path), tiny_corpus(), tmp_path / "resumed", device="cpu")
    whole, resumed = ((tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "resumed"))
    assert whole == resumed


def test_the_command_trains_once_and_overwrites_nothing(recipe, tiny_corpus, tmp_path, capsys):
    records = [{"text": s.text, "claims": [claim.to_label() for claim in s.claims]} for s in tiny_corpus()]
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = ["train", "--recipe", str(recipe(WITH_PAIRS, epochs=1)), "--data", str(tmp_path / "data.jsonl"), "--out"]
    assert main([*command, str(tmp_path)]) == 1
    assert "holds something other" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "model")]) == 0
    assert Extractor(f"{tmp_path / 'model'}:fast").model.tuning.depth == 1
    assert main([*command, str(tmp_path / "model")]) == 1
    assert "already holds a trained model" in capsys.readouterr().err


def test_held_out_sentences_are_uniform_and_never_trained_on():
    sentences = [LabelledSentence(str(n), "", f"No. {n}", (), "uniform" if n % 2 else "cue") for n in range(100)]
    relabelled = [LabelledSentence(str(n), "", f"No. {n}", (), "checked", round=1) for n in range(100)]
    copies = [LabelledSentence(f"copy {n}", "", f"NO.{n}", ()) for n in range(100)]
    assert len(hold_out(sentences + copies, Training(held_out=10))[0]) == 180
    training, held = hold_out(sentences + relabelled, Training(held_out=10))
    assert [int(sentence.id) % 2 for sentence in held] == [1] * 10
    assert not {sentence.id for sentence in held} & {sentence.id for sentence in training}
    assert [{s.round for s in for_epoch(training, epoch, Training())} for epoch in range(3)] == [{0}, {1}, {1}]


def test_sentences_with_no_claim_take_turns():
    sentences = [LabelledSentence(str(n), "", "", ()) for n in range(400)]
    epochs = [for_epoch(sentences, epoch, Training(epochs=4, empty_shares=(0.25,))) for epoch in range(4)]
    assert all(70 < len(epoch) < 130 for epoch in epochs)
    assert sorted(int(sentence.id) for epoch in epochs for sentence in epoch) == list(range(400))


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(recipe, tiny_corpus, tmp_path, monkeypatch):
    scores, weights, score = iter([0.2, 0.6, 0.5, 0.4, 0.9]), [], finishing.score_unquantised

    def given_score(model, objective, *rest):
        weights.append(objective.tagger.exits["2"].tags.bias.tolist())
        return next(scores) + 0 * score(model, objective, *rest)

    monkeypatch.setattr("causemine.extractor.training.train.score_unquantised", given_score)
    model = train(load_recipe(recipe(""), ["training.patience=2"]), tiny_corpus(), tmp_path / "model", device="cpu")
    assert "epoch 2 of 4" in (model.folder / "README.md").read_text()
    assert load_weights(model.folder)["exits.2.tags.bias"].tolist() == weights[1] != weights[3]


def test_epochs_are_compared_without_the_pairs_that_the_classifier_rejects(recipe, tiny_corpus, tmp_path, monkeypatch):
    thresholds = []
    monkeypatch.setattr(
        "causemine.extractor.training.train.score_unquantised",
        lambda model, *_: thresholds.append(model.min_confidence) or 0.5,
    )
    train(load_recipe(recipe(WITH_PAIRS, epochs=1), ["training.patience=1"]), tiny_corpus(), tmp_path / "model")
    assert thresholds == [finishing.UNTUNED_THRESHOLD]


def test_training_can_end_with_the_mean_of_its_later_weights(recipe, tiny_corpus, tmp_path, monkeypatch):
    seen, add_to_mean = [], loop.Progress.add_to_mean

    def record(progress, weights):
        seen.append((len(progress.losses), weights["tagger.exits.2.tags.bias"].tolist()))
        add_to_mean(progress, weights)

    monkeypatch.setattr(loop.Progress, "add_to_mean", record)
    model = train(load_recipe(recipe("", epochs=6), ["training.averaged_share=0.5"]), tiny_corpus(), tmp_path / "m")
    epochs, biases = zip(*seen, strict=True)
    assert set(epochs) == {3, 4, 5}
    assert load_weights(model.folder)["exits.2.tags.bias"] == pytest.approx(np.mean(biases, axis=0), abs=1e-6)
    assert np.ptp(biases, axis=0).max() > 1e-3


def test_rates_halve_when_the_loss_has_not_fallen_for_more_epochs_than_allowed():
    losses = [5, 4, 4.5, 4.2, 4.1, 3, 3.5, 3.4]
    assert [loop.Progress("", losses=losses[:epochs]).halvings(2) for epochs in (4, 5, 8)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[encoder]\nname = 'x'\nlayers = 2", "unknown setting 'layers'"),
        ("[encoder]\nname = 3", "name = 3 must be of type str"),
        ("[heads]\npair_size = 8", "exactly one of"),
        ("[encoder]\nname = 'x'\n[training]\nepochs = 0", "epochs"),
        ("[encoder]\nname = 'x'\n[training]\naveraged_share = 0.5\npatience = 2", "0 with patience"),
        ("[encoder", "recipe"),
    ],
)
def test_a_wrong_recipe_is_explained(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(ExtractorError, match=message):
        load_recipe(tmp_path / "recipe.toml")


def test_a_diverged_training_writes_no_model(recipe, tiny_corpus, tmp_path):
    path = recipe(WITH_PAIRS)
    path.write_text(path.read_text().replace("encoder_rate = 4e-3", "encoder_rate = 1e30"))
    with pytest.raises(ExtractorError, match="diverged"):
        train(load_recipe(path), tiny_corpus(), tmp_path / "model", device="cpu")
    assert not (tmp_path / "model" / "model.json").exists()


def test_a_claim_longer_than_the_window_is_not_learnt_as_no_claim(recipe, tiny_corpus, tmp_path, capsys):
    text = f"rain {'and ' * 20}causes fire."
    long = LabelledSentence("long", "tiny", text, (Claim(text, Span(0, 4), Span(len(text) - 5, len(text) - 1)),))
    short_window = load_recipe(recipe(WITH_PAIRS, epochs=1), ["encoder.window=12"])
    model = train(short_window, [long, *tiny_corpus()], tmp_path / "m", validation=tiny_corpus()[:4], device="cpu")
    said = capsys.readouterr().err
    assert "1 sentences, such as 'long', are left out" in said
    assert "too few held-out claims" in said
    assert model.min_confidence == 0.25


def test_rules_do_not_overwrite_an_unfinished_training(tiny_corpus, tmp_path):
    (tmp_path / "checkpoint.pt").touch()
    with pytest.raises(ExtractorError, match="holds something other"):
        train(load_recipe("rules-bayesian"), tiny_corpus(), tmp_path)
