import pytest

from causemine.extractor import ExtractorError
from causemine.extractor.recipe_files import load_recipe

QUICK = (
    "encoder.frozen_layers=0",
    "training.epochs=25",
    "training.batch_tokens=100",
    "training.encoder_rate=4e-3",
    "training.head_rate=5e-3",
)


@pytest.mark.parametrize("name", ["scite-best", "one-pair"])
def test_a_roberta_recipe_learns(check_recipe, tiny_roberta, name):
    check_recipe(name, f"encoder.name={tiny_roberta}", *QUICK, "training.empty_shares=[1]")


@pytest.mark.parametrize("name", ["bert-tagger", "spert"])
def test_a_bert_recipe_of_the_cross_domain_study_learns(check_recipe, tiny_encoder, name):
    model = check_recipe(name, f"encoder.name={tiny_encoder}", *QUICK, "training.epochs=60")
    assert model.recipe.heads.longest_span == (2 if name == "spert" else 0)


def test_a_recipe_extends_another_and_changes_overrule_both(tmp_path):
    (tmp_path / "base.toml").write_text("extends = 'default'\n[training]\nseed = 3\nwarmup = 0.2")
    (tmp_path / "mine.toml").write_text("extends = 'base.toml'\n[training]\nseed = 4")
    recipe = load_recipe(tmp_path / "mine.toml", ["encoder.name=my/bert", "encoder.gates=[1, 3]"])
    assert (recipe.training.seed, recipe.training.warmup, recipe.heads.pair_size) == (4, 0.2, 160)
    assert (recipe.encoder.name, recipe.encoder.gates) == ("my/bert", (1, 3))


@pytest.mark.parametrize(
    ("text", "change", "message"),
    [
        ("extends = 'recipe.toml'", "training.seed=1", "extends itself"),
        ("extends = 'nothing'", "training.seed=1", "unknown recipe 'nothing'"),
        ("extends = 'scite'", "encoder.window=0", "8 or more"),
        ("extends = 'scite'", "encoder.frozen_layers=2", "need a transformer"),
        ("extends = 'default'", "words.characters=cnn", "needs words.vectors"),
        ("extends = 'spert'", "heads.lstm_size=8", "no other layers"),
        ("extends = 'scite-best'", "training.voters=2", "odd number"),
        ("extends = 'default'", "training.voters=3", "cannot have calibrate"),
        ("extends = 'default'", "seed=1", "section.setting=value"),
        ("extends = 'default'", "heads.scheme=bio", "must be one of 'causality'"),
        ("extends = 'default'", "encoder.gates=2", "must be of type list"),
    ],
)
def test_a_wrong_extension_or_change_is_explained(tmp_path, text, change, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(ExtractorError, match=message):
        load_recipe(tmp_path / "recipe.toml", [change])
