import shutil
from dataclasses import replace

import pytest

from causemine.extractor import Extractor, ExtractorError, open_model
from causemine.extractor.claim import Claim, Span
from causemine.extractor.recipe_files import load_recipe
from causemine.extractor.runtime.voting import vote
from causemine.extractor.training import train as training


def test_a_claim_needs_a_majority_for_its_spans_and_its_meaning():
    claim = Claim("rain causes crop loss", Span(0, 4), Span(12, 21), confidence=0.9)
    shorter, denied = replace(claim, effect_span=Span(17, 21)), replace(claim, status="denied")
    assert vote([[shorter], [claim], [replace(claim, confidence=0.6)]]) == [replace(claim, confidence=0.5)]
    assert vote([[claim], [shorter], [denied]]) == []


def test_voters_are_trained_once_each_and_all_count(tiny_encoder, tiny_corpus, tmp_path, monkeypatch):
    quick = ["training.epochs=2", "training.batch_tokens=100", "training.head_rate=5e-3"]
    recipe, sentences = load_recipe("scite-best", [f"encoder.name={tiny_encoder}", *quick]), tiny_corpus()
    out, seeds, fit = tmp_path / "model", [], training.fit

    def fit_with_one_interruption(objective, recipe, *rest):
        seeds.append(recipe.training.seed)
        if len(seeds) == 2:
            raise KeyboardInterrupt
        return fit(objective, recipe, *rest)

    monkeypatch.setattr(training, "fit", fit_with_one_interruption)
    with pytest.raises(KeyboardInterrupt):
        training.train(recipe, sentences, out, device="cpu")
    with pytest.raises(ExtractorError, match="another recipe or other data"):
        training.train(recipe, sentences[1:], out, device="cpu")
    model = training.train(recipe, sentences, out, device="cpu")
    assert seeds == [1000, 2000, 2000, 0]
    with pytest.raises(ExtractorError, match="already holds"):
        training.train(recipe, sentences, out, device="cpu")
    with pytest.raises(ExtractorError, match="several voters"):
        training.fine_tuning_recipe(model, "fine-tune")

    def pairs(folder):
        found = Extractor(folder, device="cpu").extract(sentence.text for sentence in sentences)
        return {replace(claim, confidence=1) for claims in found for claim in claims}

    before, voted = model.hash, pairs(out)
    shutil.copytree(out / "voter-1", out / "voter-2", dirs_exist_ok=True)
    assert pairs(out) == pairs(out / "voter-1") != voted
    assert open_model(out).hash != before
    shutil.rmtree(out / "voter-2")
    with pytest.raises(ExtractorError, match="voter-2"):
        Extractor(out)
