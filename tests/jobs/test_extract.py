import io
import json

import pytest

from causemine.jobs.cli import main


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_offsets_count_code_points_in_the_whole_text(capsys, monkeypatch, encoding):
    text = "Café talk – for all.\r\nSmoking causes lung cancer."
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding)), newline=""))
    assert main(["extract", "--json"]) == 0
    claim = json.loads(capsys.readouterr().out)
    assert text[claim["cause_start"] : claim["cause_end"]] == claim["cause"] == "Smoking"
    assert text[claim["effect_start"] : claim["effect_end"]] == claim["effect"] == "lung cancer"


def test_control_characters_do_not_reach_the_terminal(capsys):
    assert main(["extract", "Smoking causes lung\x1b\u202e cancer."]) == 0
    assert r"causes or increases  lung\u001b\u202e cancer" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["extract", "--model", "huge", "Rain."], "unknown model 'huge': use default, fast"),
        (["evaluate", "--data", "nowhere.jsonl"], "no labelled data at nowhere.jsonl"),
    ],
)
def test_a_mistake_gets_one_line(capsys, command, message):
    assert main(command) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_missing_extra_names_its_install_command(capsys, monkeypatch):
    monkeypatch.setattr("causemine.extractor.errors.find_spec", lambda module: None)
    assert main(["train", "--data", "x", "--out", "y"]) == 1
    assert "pip install '.[train]'" in capsys.readouterr().err
