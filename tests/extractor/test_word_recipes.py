import copy
import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch

from causemine.extractor import Extractor, ExtractorError, parsing
from causemine.extractor.network.context import BiLstm, context_layers
from causemine.extractor.network.recurrence import DroppedRecurrence
from causemine.extractor.network.words.flair_features import import_flair
from causemine.extractor.recipe import Heads
from causemine.extractor.recipe_files import built_in_recipes, load_recipe
from causemine.extractor.training.pretrained_words import load_words
from causemine.jobs.cli import main

needs_flair = pytest.mark.skipif(not find_spec("flair"), reason="needs the flair extra; tests/run runs it apart")
needs_parser = pytest.mark.skipif(not find_spec(parsing.PARSER), reason=f"needs spaCy's model {parsing.PARSER}")

NAMES = [name for name, path in built_in_recipes().items() if path.parent.name in ("scite-paper", "cross-domain")]
RECIPES = {name: recipe for name in NAMES if (recipe := load_recipe(name)).words.vectors}
WORDS = ". causes comes from and rain heat crop loss fire smoke poor sleep Paris paris rare".split()  # noqa: SIM905
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 24)).round(3).astype(np.float32)
ROWS = [["Rain", "causes", "crop", "loss", "in", "Zürich", "."], ["smoke"], ["poor", "sleep", "isn", "'", "t"]]


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    lines = [" ".join([word, *map(str, vector)]) for word, vector in zip(WORDS, VECTORS, strict=True)]
    path.write_text("\n".join([f"{len(WORDS)} 24", *lines]))
    return path


@pytest.fixture(scope="module")
def flair_models(tmp_path_factory):
    """Untrained language models, under the names of the files that flair downloads."""
    flair, folder = import_flair(), tmp_path_factory.mktemp("flair") / "embeddings"
    folder.mkdir()
    alphabet = flair.data.Dictionary()
    for character in "\n .abcdefghijklmnopqrstuvwxyz":
        alphabet.add_item(character)
    torch.manual_seed(0)
    paths = [folder / "news-forward-0.4.1.pt", folder / "news-backward-0.4.1.pt"]
    flair.models.LanguageModel(alphabet, True, 12, 1, 8).save(paths[0])
    flair.models.LanguageModel(alphabet, False, 12, 1, 8, nout=6).save(paths[1])
    return list(map(str, paths))


@pytest.fixture
def tiny(request, vectors):
    """The changes that make a recipe small and quick, and leave it all of its parts."""

    def changes(name):
        words, heads = RECIPES[name].words, RECIPES[name].heads
        sizes = {
            "heads.lstm_size": 24 * bool(heads.lstm_size),
            "heads.dilated_filters": 32 * bool(heads.dilated_filters),
        }
        settings = sizes | {"words.vectors": vectors, "words.graph_size": 64 * bool(words.graph_size)}
        settings |= {"heads.dropout": 0.1, "training.held_out": 0, "training.patience": 0, "training.epochs": 20}
        settings |= {f"training.{part}_rate": 0.01 for part in ("encoder", "head", "crf")}
        if words.flair:
            settings["words.flair"] = request.getfixturevalue("flair_models")
        if words.transformer:
            settings["words.transformer"] = request.getfixturevalue("tiny_encoder")
        return [f"{key}={value}" for key, value in settings.items()]

    return changes


def encoder_of(name, *changes, texts=("rain causes loss .",)):
    """The encoder, and a function from rows of words to each row's states."""
    encoder, _, tokeniser = load_words(load_recipe(name, changes), texts)

    def embed(rows, encoder=encoder):
        ids, bounds = tokeniser.pieces([" ".join(row) for row in rows])
        states = encoder.embed(torch.from_numpy(tokeniser.pad(ids, bounds[:-1], bounds[1:])[0]), rows)
        return [state[1 : len(row) + 1].detach() for state, row in zip(states, rows, strict=True)]

    return encoder.eval(), embed


def case(name):
    words = RECIPES[name].words
    marks = [needs_flair] * bool(words.flair) + [needs_parser] * bool(words.graph_size)
    return pytest.param(name, marks=marks, id=f"{name} with flair" if words.flair else name)


@pytest.mark.parametrize("name", list(map(case, RECIPES)))
def test_recipe_learns_and_predicts_the_same_when_loaded(name, tiny, check_recipe):
    check_recipe(name, *tiny(name))


@pytest.mark.parametrize("name", list(map(case, ["ccnn-bilstm-crf", "scite"])))
def test_model_mines_without_its_embeddings(name, tiny, vectors, check_recipe, tmp_path, capfd):
    (own := tmp_path / "vectors.txt").write_text(vectors.read_text())
    model = check_recipe(name, *tiny(name), f"words.vectors={own}")
    own.unlink()
    assert not capfd.readouterr().out
    (tmp_path / "a.txt").write_text("The fire and the rain.\n\nfire causes poor sleep.")
    assert main(["mine", str(tmp_path / "a.txt"), "--out", str(tmp_path / "run"), "--model", str(model.folder)]) == 0
    claims = pq.read_table(tmp_path / "run" / "claims", columns=["cause", "effect"]).to_pylist()
    assert {"cause": "fire", "effect": "poor sleep"} in claims
    odd = ["", "\u200b", "\u0301", "… ½ 中文 \ud800", "x" * 100_000, "rain and " * 300 + "heat causes fire."]
    assert len(Extractor(model, device="cpu").extract(odd)) == len(odd)


ENCODERS = list(map(case, ["ccnn-bilstm-crf", "clstm-bilstm-crf", "bert-bilstm-crf", "scite", "gce"]))


@pytest.mark.parametrize("name", ENCODERS)
def test_states_depend_on_no_other_row_nor_typography_nor_precision(name, tiny):
    encoder, embed = encoder_of(name, *tiny(name), texts=[" ".join(row) for row in ROWS])
    together, halved = embed(ROWS), embed(ROWS, copy.deepcopy(encoder).half())
    for row, states, half in zip(ROWS, together, halved, strict=True):
        torch.testing.assert_close(embed([[word.replace("'", "’") for word in row]])[0], states)
        torch.testing.assert_close(half, states.half(), atol=0.02, rtol=0)


def test_frozen_part_computes_a_sentence_once_and_remembers_only_in_training(tiny, monkeypatch):
    encoder, embed = encoder_of("bert-bilstm-crf", *tiny("bert-bilstm-crf"))
    [part], computed = encoder.features, []
    compute = part.compute
    monkeypatch.setattr(part, "compute", lambda rows: computed.extend(rows) or compute(rows))
    exact = embed(ROWS)
    embed(ROWS)
    assert len(computed) == 6
    for rows in (ROWS[:2], ROWS[::-1], ROWS):
        encoder.train()
        trained_on = embed(rows)
        encoder.eval()
        held_out = embed(rows)
    assert len(computed) == 12
    assert not any(parameter.requires_grad for parameter in encoder.parameters())
    torch.testing.assert_close(held_out, exact)
    torch.testing.assert_close(trained_on, exact, atol=0.05, rtol=0)


def test_transformer_features_are_its_last_layers_at_first_pieces(tiny, tiny_encoder):
    import transformers

    _, embed = encoder_of("bert-bilstm-crf", *tiny("bert-bilstm-crf"), "encoder.window=8")
    tokenizer, bert = (
        kind.from_pretrained(tiny_encoder) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    words = ["rain", "causes", "crop", "loss", "."]  # six pieces, which fill the window
    layers = bert(**tokenizer(" ".join(words), return_tensors="pt"), output_hidden_states=True).hidden_states
    expected = torch.cat(layers[1:], dim=2)[0, [1, 2, 4, 5, 6]].detach()
    torch.testing.assert_close(embed([words * 2])[0][:, 24:], expected.repeat(2, 1), atol=1e-4, rtol=0)
    assert embed([["\u0301"]])[0].shape == (1, 24 + 64)


@needs_flair
def test_features_are_those_of_flair_itself(tiny, flair_models):
    flair, (_, embed) = import_flair(), encoder_of("flair-bilstm-crf", *tiny("flair-bilstm-crf"))
    rows = [*ROWS, ["smoke"] * 100]
    sentences = [flair.data.Sentence(row) for row in rows]
    theirs = [flair.embeddings.FlairEmbeddings(path) for path in flair_models]
    for embeddings in theirs:
        embeddings.embed(sentences)
    for sentence, states in zip(sentences, embed(rows), strict=True):
        expected = [torch.cat([word.get_embedding([part.name]) for part in theirs]) for word in sentence]
        torch.testing.assert_close(states[:, 24:], torch.stack(expected))


@needs_flair
def test_names_are_found_in_the_cache_of_flair_or_named_in_the_error(vectors, flair_models, tmp_path, monkeypatch):
    import requests
    from gensim.models import KeyedVectors

    def offline(*_, **__):
        raise requests.ConnectionError("no network")

    monkeypatch.setattr(requests.Session, "send", offline)
    monkeypatch.setattr(import_flair(), "cache_root", tmp_path)
    with pytest.raises(ExtractorError, match=r"'extvec' \(no network\): set words.vectors"):
        encoder_of("scite")
    KeyedVectors.load_word2vec_format(vectors).save(str(tmp_path / "embeddings/extvec.gensim"), separately=["vectors"])
    with pytest.raises(ExtractorError, match=r"'news-forward' \(no network\): set words.flair"):
        encoder_of("scite")
    for path in flair_models:
        shutil.copy(path, tmp_path / "embeddings")
    [[state]] = encoder_of("scite")[1]([["rain"]])
    assert len(state) == 24 + 12 + 6 + 30
    assert state[:24].tolist() == VECTORS[WORDS.index("rain")].tolist()


@pytest.mark.parametrize("header", [True, False])
def test_vectors_are_the_commonest_and_the_texts_and_fall_back_on_lower_case(vectors, tmp_path, header):
    lines = vectors.read_text().splitlines()[not header :]
    (path := tmp_path / "saved.vec").write_text("".join(f"{line} \r\n" for line in lines), encoding="utf-8-sig")
    _, embed = encoder_of("bilstm-crf", f"words.vectors={path}", "words.commonest=15", texts=["sLeep"])
    found = {".": ".", "Rain": "rain", "RAIN": "rain", "sLeep": "sleep", "Paris": "Paris", "PARIS": "paris"}
    [states] = embed([[*found, "rare", "unheard"]])
    assert states.tolist() == [*(VECTORS[WORDS.index(word)].tolist() for word in found.values()), *[[0] * 24] * 2]
    assert encoder_of("bilstm-crf", f"words.vectors={path}", "words.commonest=0", texts=["Rare"])[1]([["Rare"]])[
        0
    ].any()


@pytest.mark.parametrize("content", [None, b"", b"rain 1 2\nheat 1\n", b"rain causes floods\n", b"\xff\xfe\x00"])
def test_unusable_vectors_are_named(tmp_path, content):
    path = tmp_path / "mine.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ExtractorError, match=r"^[^\n]*mine.txt.*set words.vectors[^\n]*$"):
        encoder_of("bilstm-crf", f"words.vectors={path}")


def test_missing_libraries_are_named(vectors, monkeypatch):
    monkeypatch.setitem(sys.modules, "flair", None)
    with pytest.raises(ExtractorError, match=r"pip install '.\[flair\]'"):
        encoder_of("scite", f"words.vectors={vectors}")
    monkeypatch.setitem(sys.modules, parsing.PARSER, None)
    parsing.load_parser.cache_clear()
    with pytest.raises(ExtractorError, match="spacy download en_core_web_sm"):
        encoder_of("gce", f"words.vectors={vectors}")


@needs_parser
def test_parse_keeps_the_words_as_given():
    [parsed] = parsing.parse([words := ["Heavy", "rain", "caused", "e-mail", "outages", "."]])
    assert [word.text for word in parsed] == words
    assert [parsed[place].head.text for place in (0, 1, 4)] == ["rain", "caused", "caused"]


def test_recurrence_has_the_right_gradient():
    torch.manual_seed(0)
    inputs, weight = (torch.randn(size, dtype=torch.double, requires_grad=True) for size in [(4, 2, 12), (12, 3)])
    assert torch.autograd.gradcheck(DroppedRecurrence.apply, (inputs, weight, torch.rand(2, 3).double()))


def test_variational_lstm_that_drops_nothing_is_torchs_lstm():
    torch.manual_seed(0)
    layer, states, mask = BiLstm(5, 4, 1e-9), torch.randn(2, 6, 5), torch.arange(6) < torch.tensor([[6], [3]])
    torch.testing.assert_close(layer.train()(states, mask), layer.eval()(states, mask), atol=0.02, rtol=0)


def test_variational_dropout_drops_an_input_for_the_whole_sentence():
    torch.manual_seed(0)
    states = torch.randn(8, 6, 200, requires_grad=True)
    BiLstm(200, 4, 0.5)(states, torch.ones(8, 6, dtype=torch.bool)).sum().backward()
    dropped = states.grad == 0
    assert (dropped == dropped[:, :1]).float().mean() > 0.999
    assert 0.2 < dropped.float().mean() < 0.3  # by both directions
    assert not dropped[0].equal(dropped[1])


@pytest.mark.parametrize("settings", [Heads(lstm_size=4), Heads(dilated_filters=8)])
def test_context_layers_never_read_padding(settings):
    torch.manual_seed(0)
    [layer], width = context_layers(5, settings)
    states, mask = torch.randn(2, 9, 5), torch.arange(9) < torch.tensor([[9], [3]])
    alone = layer.eval()(states[1:, :3], mask[1:, :3])
    assert alone.shape == (1, 3, width)
    torch.testing.assert_close(layer(states, mask)[1:, :3], alone)
