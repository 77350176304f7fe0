"""What one job writes."""

import gzip
import json
import os
from collections import Counter

import duckdb
import pyarrow.parquet as pq
import pytest

from causemine.extractor import ExtractorError
from causemine.graph import schema
from causemine.graph.errors import GraphError
from causemine.pipeline import PipelineError, ReadOptions, mine
from causemine.pipeline.sentences import MAX_SENTENCE

FRENCH = (
    "La sécheresse a provoqué de mauvaises récoltes dans le sud du pays, et les prix du blé ont beaucoup augmenté "
    "pendant tout l'hiver. Les habitants des villages ont dû acheter leur nourriture dans les villes voisines. "
)


def write_lines(path, *records):
    path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records), encoding="utf-8")
    return path


def assert_offsets_hold(run):
    texts = {(row["source"], row["position"]): row["text"] for row in run["documents"]}
    assert run["claims"]
    for claim in run["claims"]:
        text = texts[claim["source"], claim["position"]]
        assert text.startswith(claim["sentence"], claim["sentence_start"])
        for side in ("cause", "effect"):
            assert text[claim[f"{side}_start"] : claim[f"{side}_end"]] == claim[side]


def test_the_tables_agree_with_each_other_and_with_the_text(tmp_path, write_corpus, tables, manifest, small_units):
    seen = []
    corpus, reading = write_corpus("corpus.jsonl.gz"), ReadOptions(keep_fields=("year", "yaer"))
    summary = mine(corpus, tmp_path / "run", reading=reading, keep_text=True, on_progress=seen.append)
    run = tables(tmp_path / "run")
    assert_offsets_hold(run)
    assert [row["doc_id"] for row in run["documents"]] == [f"d{number}" for number in range(60)]
    assert {row["sentences"] for row in run["documents"]} == {8}
    assert Counter(row["doc_id"] for row in run["claims"]) == +Counter(
        {d["doc_id"]: d["claims"] for d in run["documents"]}
    )
    assert Counter(row["edge_id"] for row in run["claims"]) == {row["edge_id"]: row["mentions"] for row in run["edges"]}
    assert len({row["claim_id"] for row in run["claims"]}) == len(run["claims"]) == 12
    assert {row["meta_year"] for row in run["claims"] if row["cause"] == "Smoking"} == {"2000"}
    assert all(summary.counts[name] == len(rows) for name, rows in run.items())
    assert summary.notes == ["No document has the kept field 'yaer': check its spelling."]
    stored = manifest(tmp_path / "run")
    assert stored["complete"] and stored["counts"] == summary.counts and not summary.problems
    assert {"plan", "tag", "count", "finish", "total"} == set(stored["timings"]["job"])
    assert {"read", "split", "model", "rows", "name"} == set(stored["timings"]["workers"])
    assert seen[-3:] == [("tag", corpus.stat().st_size, corpus.stat().st_size), ("count", 0, 0), ("finish", 0, 0)]


@pytest.mark.parametrize("files", [[], ["empty.txt"]])
def test_an_empty_corpus_gives_empty_tables(tmp_path, files):
    (tmp_path / "corpus").mkdir()
    for name in files:
        (tmp_path / "corpus" / name).touch()
    assert not mine(tmp_path / "corpus", tmp_path / "run").problems
    for name in ("documents", "claims", "edges", "concepts", "rejects"):
        rows = duckdb.read_parquet(f"{tmp_path}/run/{name}/*.parquet")
        assert (len(rows), rows.columns) == (0, getattr(schema, name.upper()).names)


def test_what_is_not_mined_is_accounted_for(tmp_path, tables):
    good = {"id": "same", "text": "Smoking causes lung cancer."}
    endless = {"id": "long", "text": f"{'and so on ' * (MAX_SENTENCE // 5)}.\n\nDrought causes crop failure."}
    dirty = write_lines(tmp_path / "dirty.jsonl", good, "{broken", {"text": FRENCH}, good, endless)
    nonsense = write_lines(tmp_path / "nonsense.jsonl", "{broken", "{broken too")
    cut = tmp_path / "cut.jsonl.gz"
    cut.write_bytes(gzip.compress(f"{json.dumps(good)}\n".encode()) + gzip.compress(b"more")[:-9])
    summary = mine([dirty, nonsense, cut], tmp_path / "run")
    run = tables(tmp_path / "run")
    assert [(row["position"], row["reason"][:11]) for row in run["rejects"] if row["source"] == str(dirty)] == [
        (2, "invalid JSO"),
        (3, "not English"),
        (5, "the sentenc"),
    ]
    assert set(summary.problems) == {str(nonsense), str(cut)}
    assert summary.notes[0].startswith(f"One reject, from {dirty}: invalid JSON")
    assert "truncated" in summary.problems[str(cut)] and "first of 2 rejects" in summary.problems[str(nonsense)]
    assert [summary.counts[name] for name in ("not_english", "repeated_ids", "damaged_files")] == [1, 1, 2]
    assert {row["cause"]: row["documents"] for row in run["edges"]} == {"smoking": 3, "drought": 1}


def test_a_long_document_is_one_row_and_keeps_its_acronyms(tmp_path, tables, small_units, units):
    filler = "".join(f"The table in room {number} is by the window. " for number in range(3000))
    text = f"We met people with chronic kidney disease (CKD).\n\n{filler}\n\nIn time, CKD causes high blood pressure."
    corpus = write_lines(tmp_path / "long.jsonl", {"text": "It is blue."}, {"text": text}, {"text": "It is red."})
    mine(corpus, tmp_path / "run", keep_text=True)
    run = tables(tmp_path / "run")
    assert any("joined" in path.name for path in units(tmp_path / "run"))
    assert [(row["sentences"], row["claims"]) for row in run["documents"]] == [(1, 0), (3002, 1), (1, 0)]
    assert run["documents"][1]["text"] == text
    assert [row["cause_concept"] for row in run["claims"]] == ["chronic kidney disease"]
    assert_offsets_hold(run)


def test_odd_names_of_files_and_folders(tmp_path, tables):
    folder = tmp_path / "corpus [1] it's"
    folder.mkdir()
    (folder / os.fsdecode(b"caf\xe9 [2].txt")).write_text("Smoking causes lung cancer.")
    run = folder / "year=1 [run] *"
    for _ in range(2):  # the run lies inside its corpus, and is not taken for input
        assert mine(folder, run).counts["edges"] == 1
    [file] = (run / "claims").iterdir()
    assert pq.ParquetFile(file).read()["source"].to_pylist() == [f"{folder}/caf\\xe9 [2].txt"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"inputs": "missing.txt"}, "no file matches 'missing.txt'"),
        ({"inputs": "nowhere://a/b.txt"}, "no file system"),
        ({"model": "huge"}, "unknown model 'huge'"),
        ({"reading": ReadOptions(format="docx")}, "unknown --format"),
        ({"aliases": "missing.csv"}, "alias file 'missing.csv'"),
        ({"base_iri": "no iri"}, "--base-iri"),
        ({"min_confidence": 2}, "from 0 to 1"),
        ({"workers": 0}, "1 or more"),
        ({"limit": 0}, "1 or more"),
        ({"runner": "NoSuchRunner"}, "Valid values"),
        ({"runner": "DaskRunner"}, "needs a scheduler"),
        ({"beam_options": ["--dask_client_address=tcp://127.0.0.1:1"]}, "add --runner DaskRunner"),
        ({"beam_options": ["--temp_locaton=x"]}, "did you mean --temp_location"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(tmp_path, write_corpus, options, words):
    with pytest.raises((PipelineError, ExtractorError, GraphError), match=words):
        mine(**{"inputs": write_corpus(), "out": tmp_path / "run"} | options)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json", "claims/part-00000.parquet"])
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, write_corpus, name):
    own = tmp_path / "out" / name
    own.parent.mkdir(parents=True)
    own.write_text("{}")
    with pytest.raises(PipelineError, match="not a run folder"):
        mine(write_corpus(), tmp_path / "out", overwrite=True)
    assert [path for path in (tmp_path / "out").rglob("*") if path.is_file()] == [own]
