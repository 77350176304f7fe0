import json
import runpy

import pytest

from causemine.extractor.claim import Claim, LabelledSentence, Span
from causemine.extractor.evaluation.errors import classify_errors
from causemine.extractor.evaluation.figures import calibration_error, count_matches, outcomes
from causemine.jobs.cli import main

TEXT = "Very heavy spring rain causes floods, and the heat causes drought today."


def claim(cause, effect, **fields):
    return Claim(TEXT, *(Span(TEXT.index(part), TEXT.index(part) + len(part)) for part in (cause, effect)), **fields)


SENTENCE = LabelledSentence("1", "test", TEXT, (claim("Very heavy spring rain", "floods"), claim("heat", "drought")))


@pytest.mark.parametrize(
    ("guess", "kinds"),
    [
        (claim("spring rain", "floods", status="hedged"), []),
        (claim("rain", "floods"), ["wrong_span"]),
        (claim("spring rain", "floods", status="denied"), ["wrong_relation_or_status"]),
        (claim("spring rain", "drought"), ["wrong_pair", "missed"]),
        (claim("spring rain", "today"), ["spurious", "missed"]),
        (claim("spring rain", "floods", vague=("cause",)), ["missed"]),
    ],
)
def test_errors_are_sorted_by_kind(guess, kinds):
    results = list(outcomes([SENTENCE], [[guess, claim("the heat", "drought")]]))
    assert [kind for kind, _ in classify_errors(results)] == kinds


def test_a_label_is_matched_once():
    counts = count_matches([SENTENCE], [[claim("heat", "drought"), claim("the heat", "drought today")]])
    assert counts.figures() == {"labels": 2, "precision": 0.5, "recall": 0.5, "f1": 0.5, "exact_f1": 0.5}


def test_calibration_error_is_taken_bin_by_bin():
    guesses = [claim("heat", "drought", confidence=0.9), claim("heat", "today", confidence=0.3)]
    assert calibration_error(list(outcomes([SENTENCE], [guesses]))) == pytest.approx((0.1 + 0.3) / 2)


@pytest.mark.parametrize(("model", "f1", "precision"), [("default", 0.76, 0.82), ("fast", 0.68, 0.80)])
def test_dev_figures_hold_and_agree_with_the_reference_scorer(shared_data, tmp_path, capsys, model, f1, precision):
    dev, predictions = shared_data / "claims/dev.jsonl.gz", tmp_path / "predictions.jsonl"
    assert main(["evaluate", "--model", model, "--data", str(dev), "--json", "--predictions", str(predictions)]) == 0
    ours = json.loads(capsys.readouterr().out.splitlines()[-1])
    scorer = runpy.run_path(str(shared_data.parent / "tools/score_claims.py"))
    guesses = {row["id"]: row["claims"] for row in scorer["read"](predictions)}
    reference = scorer["score"](scorer["read"](dev), guesses)["all"]
    assert {name: ours[name] for name in reference} == pytest.approx(reference)
    assert ours["f1"] >= f1
    assert ours["precision"] >= precision
