"""From a mined run to Label Studio's tasks, and back into labelled sentences."""

import json
import shutil
from pathlib import Path

import pytest

from causemine.extractor import Extractor
from causemine.extractor.labels import read_labels
from causemine.graph import CausalGraph, GraphError
from causemine.jobs.cli import main

OLD = [
    "🔥 Smoking causes lung cancer.",
    "Stress causes insomnia, which leads to fatigue.",
    "This may reduce the risk of stroke.",
    "Heavy rain caused it.",
]
NEW = ["Coffee does not cause cancer.", "Aspirin lowered the risk of stroke but did not affect mortality.", OLD[0]]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two inputs with different kept fields, and a threshold that leaves no claim in the graph."""
    folder = tmp_path_factory.mktemp("labelling")
    for name, sentences, options in (("old", OLD, []), ("new", NEW, ["--keep-field", "year"])):
        documents = [{"text": f"The board met in May. {sentence}", "year": 2021} for sentence in sentences]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, documents)))
        options += ["--no-gate", "--min-confidence", "1", "--workers", "1", "--device", "cpu"]
        assert main(["mine", str(folder / f"{name}.jsonl"), "--out", str(folder / "run"), *options]) == 0
    return folder / "run"


@pytest.fixture(scope="module")
def candidates():
    return dict(zip(OLD + NEW, Extractor(gate=False, device="cpu", threads=1).candidates(OLD + NEW), strict=True))


@pytest.fixture
def texts(run, tmp_path):
    def texts(**options):
        count = CausalGraph(run).export(tmp_path / "tasks.json", overwrite=True, **options)
        tasks = json.loads((tmp_path / "tasks.json").read_bytes())
        assert count == len(tasks)
        return [task["data"]["text"] for task in tasks]

    return texts


def meanings(claims):
    return {(c.cause_span, c.effect_span, c.relation, c.status, c.vague) for c in claims}


def test_accepted_tasks_come_back_as_the_models_claims(run, candidates, tmp_path, capsys):
    path = tmp_path / "tasks.json"
    assert main(["export", str(run), str(path)]) == 0
    config, told = capsys.readouterr()
    assert "Wrote 6 Label Studio tasks" in told
    assert f"```xml\n{config}```" in (Path(__file__).parents[2] / "docs/labels.md").read_text(encoding="utf-8")
    assert main(["evaluate", "--data", str(path)]) == 1
    assert "predictions are not labels" in capsys.readouterr().err

    tasks = json.loads(path.read_bytes())
    results = [result for task in tasks for result in task["predictions"][0]["result"]]
    labels = {label for result in results for label in result.get("value", result)["labels"]}
    assert {"both", "reduces", "hedged", "denied", "vague cause", "vague effect"} <= labels
    assert all(f'value="{label}"' in config for label in labels)
    path.write_text(json.dumps([task | {"annotations": task["predictions"]} for task in tasks]))
    assert {s.text: meanings(s.claims) for s in read_labels(path)} == {t: meanings(c) for t, c in candidates.items()}
    assert main(["evaluate", "--data", str(path), "--no-gate", "--min-confidence", "0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["exact_f1"] == 1


def test_deleting_the_arrows_rejects_the_claims(run, tmp_path):
    CausalGraph(run).export(path := tmp_path / "tasks.json", limit=1)
    [task] = json.loads(path.read_bytes())
    spans = [result for result in task["predictions"][0]["result"] if result["type"] == "labels"]
    path.write_text(json.dumps([task | {"annotations": [{"result": spans}]}]))
    with pytest.warns(match="arrows were deleted"):
        assert [(sentence.claims, sentence.sampled) for sentence in read_labels(path)] == [((), "unsure")]


def test_the_least_certain_come_first_and_filters_choose_among_them(texts, candidates):
    ranked = texts()
    certainties = [min(abs(claim.confidence - 0.5) for claim in candidates[text]) for text in ranked]
    assert certainties == sorted(certainties) and sorted(ranked) == sorted(candidates)
    assert texts(limit=2) == ranked[:2]
    assert texts(where="year = 2021") == [text for text in ranked if text in NEW]
    assert texts(where="year = 1900") == []
    reducing = {text for text, claims in candidates.items() if any(claim.relation == "reduces" for claim in claims)}
    assert set(texts(relation="reduces")) == reducing < set(ranked)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.json", {"min_score": 0.5}, "leave out"),
        ("a.json", {"narrower": False}, "leave out"),
        ("a.json", {"concept": "smoking"}, "leave out"),
        ("a.json", {"limit": 0}, "1 or more"),
        ("a.csv", {"limit": 5}, "leave it out"),
        ("manifest.json", {"overwrite": True}, "a part of the run"),
        ("_causemine/a.json", {}, "a part of the run"),
    ],
)
def test_what_cannot_apply_is_refused(run, name, options, message):
    before = sorted(run.rglob("*"))
    with pytest.raises(GraphError, match=message):
        CausalGraph(run).export(run / name, **options)
    assert sorted(run.rglob("*")) == before


def test_a_copy_without_the_private_folder_says_so(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy", ignore=shutil.ignore_patterns("_causemine"))
    with pytest.raises(GraphError, match="lacks the tagger's output"):
        CausalGraph(copy).export(tmp_path / "tasks.json")
