import shutil
from importlib.util import find_spec

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.naive_bayes import MultinomialNB

from causemine.extractor import Extractor, ExtractorError, parsing
from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.evaluation.measures import MEASURES
from causemine.extractor.recipe_files import load_recipe
from causemine.extractor.rules import bayes, training
from causemine.extractor.rules.patterns import find_candidates
from causemine.extractor.rules.strength import StrengthFilter, count_word_pairs
from causemine.extractor.training.train import train
from causemine.jobs.cli import main

pytestmark = pytest.mark.skipif(not find_spec(parsing.PARSER), reason=f"needs spaCy's model {parsing.PARSER}")

CAUSES, EFFECTS = ["the storm", "the war", "the fire", "the flood"], ["damage", "noise", "delay", "panic"]


def labelled(text, *pairs):
    claims = (Claim(text, *(Span(text.index(s), text.index(s) + len(s)) for s in pair)) for pair in pairs)
    return LabelledSentence(text, "tiny", text, tuple(claims))


# The patterns find a pair in every one of these sentences, so only the filter can tell them apart.
CORPUS = [
    *(labelled(f"The {e} was caused by {c}.", (c, f"The {e}")) for c in CAUSES for e in EFFECTS),
    *(labelled(f"The {e} from {c} was great.", (c, f"The {e}")) for c in CAUSES for e in EFFECTS),
    *(
        labelled(f"The {thing} from the {place} was great.")
        for thing in ("letter", "train", "gift", "cheese", "teacher")
        for place in ("city", "village", "coast", "school", "island")
    ),
]


def write_run(folder, claims):
    (folder / "claims").mkdir(parents=True)
    defaults = {"relation": "causes", "status": "asserted"}
    rows = [{"sentence": str(number)} | defaults | claim for number, claim in enumerate(claims)]
    pq.write_table(pa.Table.from_pylist(rows), folder / "claims" / "part-00000.parquet")
    return folder


def pairs_of(claims):
    return [(claim.cause, claim.effect) for claim in claims]


def candidates_of(text):
    return find_candidates(parsing.load_parser()(text))


@pytest.fixture(scope="module")
def bayes_model(tmp_path_factory):
    return train(load_recipe("rules-bayesian"), CORPUS, tmp_path_factory.mktemp("rules") / "model", device="cpu")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The heavy rain caused a flood in the town.", ["The heavy rain > a flood"]),
        ("The delay was caused by fog and ice.", ["fog > The delay", "ice > The delay"]),
        ("They repaired the damage caused by the storm.", ["the storm > the damage"]),
        ("We saw the damage that the storm had caused.", ["the storm > the damage"]),
        ("It is a virus that causes fever and pain.", ["a virus > fever", "a virus > pain"]),
        ("The smoke set off the alarm.", ["The smoke > the alarm"]),
        ("The crash resulted in a number of injuries.", ["The crash > injuries"]),
        ("The injuries resulted from the crash.", ["the crash > The injuries"]),
        ("Stress is one of the main causes of insomnia.", ["Stress > insomnia"]),
        ("The cause of the fire was a candle.", ["a candle > the fire"]),
        ("The famine was a consequence of the war.", ["the war > The famine"]),
        ("The delay was due to the strike.", ["the strike > The delay"]),
        ("She felt pain after the operation.", ["the operation > pain"]),
        ("It caused the delay.", []),
        ("The vaccine does not cause autism.", []),
        ("The storm caused no damage.", []),
        ("The delay was not due to the strike.", []),
        ("Stress is not one of the causes of cancer.", []),
        ("The drug does not seem to cause nausea.", []),
    ],
)
def test_patterns(text, expected):
    assert [f"{found.cause} > {found.effect}" for found in candidates_of(text)] == expected


@pytest.mark.parametrize("name", ["rules-bayesian", "causalnet"])
def test_recipe_learns_and_predicts_the_same_when_loaded(name, tmp_path, monkeypatch):
    run = write_run(tmp_path / "run", [{"cause": f"{c}s", "effect": e} for c in CAUSES for e in EFFECTS])
    in_memory, find_claims = {}, training.find_claims

    def record(model, tokeniser, prepared, pairs):
        in_memory.update(zip(prepared.sentences, found := find_claims(model, tokeniser, prepared, pairs), strict=True))
        return found

    monkeypatch.setattr(training, "find_claims", record)
    model = train(load_recipe(name, [f"rules.strengths={run}"]), CORPUS, tmp_path / "model", device="cpu")
    shutil.rmtree(run)
    assert {path.suffix for path in model.folder.iterdir()} == {".json", ".md", ".safetensors", ".toml"}
    extractor, texts = Extractor(model.folder, device="cpu"), [sentence.text for sentence in CORPUS]
    assert all(extractor.candidates(texts))
    assert MEASURES["triplet"](CORPUS, extractor.extract(texts)).f1 == 1
    assert in_memory
    assert extractor.candidates(in_memory) == list(in_memory.values())


def test_model_mines(bayes_model, tmp_path):
    (text := tmp_path / "a.txt").write_text("The gift from the city was great.\n\nThe panic was caused by the war.")
    assert main(["mine", str(text), "--out", str(tmp_path / "run"), "--model", str(bayes_model.folder)]) == 0
    claims = pq.read_table(tmp_path / "run" / "claims", columns=["cause", "effect"]).to_pylist()
    assert claims == [{"cause": "the war", "effect": "The panic"}]


def test_spans_hold_in_odd_and_long_text_and_in_any_batch(bayes_model):
    claim, pair = "the delay was caused by the storm. ", ("the storm", "the delay")
    expected = {
        "": [],
        "\u200b": [],
        "… ½ 中文 \ud800 [SEP] ##": [],
        "x" * 100_000: [],
        "The delay wasn’t caused by the storm.": [],
        "😀  The city's well-known\ndelay was\tcaused by the storm.": [("the storm", "The city's well-known\ndelay")],
        "We sat down. " * 40 + "Then " + claim + "We sat down. " * 60 + "Then " + claim: [pair, pair],
    }
    extractor = Extractor(bayes_model, device="cpu")
    together = extractor.candidates(expected)
    assert list(map(pairs_of, together)) == list(expected.values())
    assert [extractor.candidates([sentence])[0] for sentence in expected] == together


def test_bayes_agrees_with_scikit_learn():
    found = [candidates_of(sentence.text)[0] for sentence in CORPUS]
    features, right = list(map(bayes.features, found)), [bool(sentence.claims) for sentence in CORPUS]
    weights, tokenizer = bayes.count_features(list(zip(features, right, strict=True)))
    log_odds = np.log((sum(right) + 1) / (len(right) - sum(right) + 1))
    for kind in bayes.KINDS:
        values = sorted({value for row in features for value in row[kind]})
        table = [[value in row[kind] for value in values] for row in features]
        log_odds += np.diff(MultinomialNB(alpha=1, fit_prior=False).fit(table, right).predict_log_proba(table))[:, 0]
    confidences = list(map(bayes.BayesFilter(weights, tokenizer.get_vocab()).confidence, found))
    assert confidences == pytest.approx(1 / (1 + np.exp(-log_odds)))


def test_strength_follows_the_formula_and_counts_only_stated_causes_once(tmp_path):
    claims = [
        {"cause": "the storms", "effect": "Floods"},
        *[{"cause": "a storm", "effect": "flood damage", "sentence": "repeated"}] * 3,
        {"cause": "rain", "effect": "a flood", "status": "hedged"},
        {"cause": "storm", "effect": "fire", "status": "denied"},
        {"cause": "rain", "effect": "fire", "relation": "reduces"},
    ]
    weights, tokenizer = count_word_pairs(str(write_run(tmp_path, claims)))
    necessary, sufficient = (StrengthFilter(weights, tokenizer.get_vocab(), share).strength for share in (1, 0))
    # Four pairs of words: storm > flood twice, storm > damage and rain > flood.
    assert necessary("rain", "floods") == pytest.approx(1 / 4 / ((1 / 4) ** 0.66 * 3 / 4) / 2)
    assert sufficient("rain", "floods") == pytest.approx(1 / 4 / (1 / 4 * (3 / 4) ** 0.66) / 2)
    assert necessary("The big storm", "a flood") == pytest.approx(2 / 4 / ((3 / 4) ** 0.66 * 3 / 4) / 3)
    assert necessary("flood", "storm") == necessary("rain", "fire") == necessary("the", "it") == 0


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("causalnet", "rules.necessity=0.5", "rules.strengths is not set"),
        ("causalnet", "rules.necessity=2", "necessity = 2 must be from 0 to 1"),
        ("causalnet", "rules.strengths={}/absent", "absent', which has no claims/"),
        ("causalnet", "rules.strengths={}/broken", "broken', whose claims cannot be read"),
        ("causalnet", "rules.strengths={}/denials", "denials states no cause"),
        ("rules-bayesian", "training.held_out=0", "raise training.held_out"),
        ("rules-bayesian", "decoding.all_pairs=false", "set decoding.all_pairs"),
    ],
)
def test_unusable_setting_is_named_and_leaves_no_folder(name, change, message, tmp_path):
    write_run(tmp_path / "denials", [{"cause": "rain", "effect": "fire", "status": "denied"}])
    (shutil.copytree(tmp_path / "denials", tmp_path / "broken") / "claims" / "part-00000.parquet").write_text("cut")
    with pytest.raises(ExtractorError, match=rf"^[^\n]*{message}[^\n]*$"):
        train(load_recipe(name, [change.format(tmp_path)]), CORPUS, tmp_path / "model", device="cpu")
    assert not (tmp_path / "model").exists()


def test_training_claims_that_no_pattern_finds_are_refused(tmp_path):
    sentences = [labelled("Rain means floods.", ("Rain", "floods"))]
    with pytest.raises(ExtractorError, match="the patterns find none"):
        train(load_recipe("rules-bayesian"), sentences, tmp_path / "model", validation=CORPUS, device="cpu")
