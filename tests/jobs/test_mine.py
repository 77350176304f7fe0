import json
import os
import shlex
import sys

import pytest

from causemine.jobs import progress
from causemine.jobs.cli import main
from causemine.pipeline.summary import Progress


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("key,year,note\nx,2020,Smoking causes lung cancer.\ny,2021,It is blue.\n")


def test_the_summary_suggests_commands_that_work(capsys):
    assert main(["mine", "a.csv", "--out", "my run", "--text-field", "note"]) == 0
    out, err = capsys.readouterr()
    assert "1 file, 2 documents, 2 sentences, 0 rejects" in out and "causes or increases  lung cancer" in out
    assert "Tagging 100%" in err
    assert main(shlex.split(out.partition("Try next:\n")[2].splitlines()[0])[1:]) == 0
    assert "smoking" in capsys.readouterr().out


def test_every_option_reaches_the_run(tmp_path, capsys):
    (tmp_path / "names.csv").write_text("smoking,tobacco\n")
    options = "--model fast --no-gate --device cpu --workers 1 --min-confidence 0.1 --aliases names.csv --limit 1"
    options += " --format csv --encoding utf-8 --text-field note --id-field key --keep-field year --keep-text"
    options += " --base-iri https://example.org/ --prune --overwrite --runner DirectRunner --direct_num_workers=2"
    assert main(["mine", "a.csv", "--out", "run", "--json", *options.split()]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["counts"]["documents"], summary["top_edges"][0]["cause"]) == (1, "tobacco")
    manifest = json.loads((tmp_path / "run" / "manifest.json").read_bytes())
    assert (manifest["model"]["name"], manifest["model"]["gate"]) == ("fast", False)
    assert (manifest["options"]["min_confidence"], manifest["options"]["base_iri"]) == (0.1, "https://example.org/")
    assert [list(shard["reading"].values()) for shard in manifest["shards"].values()] == [
        ["csv", "utf-8", ["note"], "key", ["year"], True]
    ]
    assert main(["build", "run", "--no-aliases", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["top_edges"][0]["cause"] == "smoking"


def test_a_damaged_file_is_named_and_all_else_is_written(tmp_path, capsys):
    (tmp_path / "cut\x1b[2J.gz").write_bytes(b"\x1f\x8b")
    assert main(["mine", ".", "--out", "run", "--text-field", "note"]) == 1
    out, err = capsys.readouterr()
    assert "1 edge" in out and "1 reject" in out
    assert err.endswith("cut\\u001b[2J.gz: the file is truncated; download or copy it again\n")
    assert main(["mine", "a.csv", "--out", "run", "--text-field", "note"]) == 0
    assert "Earlier inputs that were not mined to their end: 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--wokers 2", "did you mean --workers?"),
        ("--overwrit", "did you mean --overwrite?"),
        ("--keep_text", "did you mean --keep-text?"),
        ("--s3_endpoint=secret", "did you mean --s3_endpoint_url?"),
        ("--direct_num_workers=many", "invalid int"),
        ("--runner Nothing", "Valid values"),
        ("--runner-option parallelism=2", "for a cluster"),
        ("--workers 0", "not 1 or more"),
        ("--encoding morse", "not a text encoding"),
        ("--format docx", "choose from"),
        ("b.csv", "unrecognized argument b.csv"),
    ],
)
def test_wrong_usage_has_status_2(tmp_path, capsys, option, words):
    with pytest.raises(SystemExit, match="2"):
        main(["mine", "a.csv", "--out", "run", *option.split()])
    said = capsys.readouterr().err
    assert words in said and "secret" not in said and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("mine missing.txt --out run", "no file matches"),
        ("mine a.csv --out .", "not a run folder"),
        ("mine a.csv --out a.csv", "is a file"),
        ("mine a.csv --out a.csv/run", "cannot write"),
        ("mine a.csv --out r\udcff", "another path"),
        ("mine a.csv --out a\\b", "another path"),
        ("build .", "to build from"),
        ("build ~nobody-here", "no run at"),
    ],
)
def test_a_bad_path_gets_one_line(capsys, command, words):
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


def test_a_closed_pipe_hides_no_damage(tmp_path, capsys, monkeypatch):
    (tmp_path / "cut.gz").write_bytes(b"\x1f\x8b")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["mine", "cut.gz", "--out", "run"]) == 1
    assert "cut.gz: the file is truncated" in capsys.readouterr().err


def test_a_misspelt_text_field_among_several_is_named(capsys):
    assert main(["mine", "a.csv", "--out", "run", "--text-field", "Note", "kye", "key"]) == 0
    out = capsys.readouterr().out
    assert "text field 'kye'" in out and out.count("text field") == 1


def test_a_file_of_which_no_sentence_was_mined_is_named(tmp_path, capsys):
    (tmp_path / "talk.txt").write_text("and then the rain came " * 500)
    assert main(["mine", "talk.txt", "--out", "run"]) == 1
    assert "talk.txt: the sentence at character 0 is longer" in capsys.readouterr().err


def test_the_rate_and_time_left_ignore_what_an_earlier_job_did(capsys, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", iter([100, 105, 120]).__next__)
    line = progress.ProgressLine()
    for done in (6_000_000, 6_100_000, 8_000_000):
        line(Progress("tag", done, 10_000_000))
    assert capsys.readouterr().err.splitlines()[1:] == ["Tagging  80% of 10.0MB, 100kB/s, 00:20 left"]
