import io
import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from causemine.jobs.cli import main

DOCUMENTS = [
    {"text": "Smoking causes lung cancer.", "year": 2019, "title": "Red\x1b[31m\u202e"},
    {"text": "Smoking leads to lung cancer.", "year": 2021},
    {"text": "Lung cancer causes death.", "year": 2021},
    {"text": "Aspirin reduces the risk of lung cancer.", "year": 2019},
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    assert (
        main(["mine", str(folder / "corpus.jsonl"), "--out", str(folder / "run"), "--no-gate", "--keep-field", "year"])
        == 0
    )
    return str(folder / "run")


@pytest.fixture
def ask(run, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def ask(command, *arguments, status=0):
        capsys.readouterr()
        assert main([command, run, *arguments]) == status
        return capsys.readouterr()

    return ask


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["causes", "lung", "cancers"], " 1. smoking —[causes or increases]→ lung cancer"),
        (["effects", "aspirin"], "“Aspirin reduces the risk of lung cancer.”"),
        (["search", "lung"], "lung cancer  4"),
        (["evidence", "smoking", "lung cancer"], "[Smoking] causes [lung cancer]."),
        (["paths", "aspirin", "death"], "overall reduces or prevents"),
        (["stats"], "hub"),
        (["sparql", "SELECT ?name { [] cm:reduces/rdfs:label ?name }"], "name\nlung cancer"),
    ],
)
def test_each_query_prints_text_and_json_lines(ask, arguments, shown):
    out, errors = ask(*arguments)
    assert shown in out
    assert not errors
    lines = ask(*arguments, "--json", "--where", "year > 2000").out
    assert {type(json.loads(line)) for line in lines.splitlines()} == {dict}
    assert not {"\x1b", "\u202e"} & set(out + lines)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], [("smoking", 2), ("aspirin", 1)]),
        (["--all", "--exact", "--relation", "reduces", "--relation", "affects"], [("aspirin", 1)]),
        (["--min-score", "0.51"], [("smoking", 2)]),
        (["--where", "year >= 2020", "--where", "year < 2030"], [("smoking", 1)]),
    ],
)
def test_options(ask, options, expected):
    rows = map(json.loads, ask("causes", "lung cancer", "--json", *options).out.splitlines())
    assert [(row["cause"], row["sentences"]) for row in rows] == expected


def test_remarks_and_misses_go_to_standard_error(ask):
    assert ask("causes", "lung cancer", "--limit", "1", "--json").err.startswith("These are 1 of 2.")
    assert ask("paths", "death", "smoking") == ("", "No chain found. --max-steps and --tentative widen the search.\n")
    assert ask("causes", "deth", status=1) == ("", "causemine: the run has no concept 'deth': did you mean 'death'?\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_sparql_from_standard_input(ask, monkeypatch, encoding):
    query = "ASK { ?a cm:causes ?b FILTER(STRLEN('café') = 4) }\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(query.encode(encoding))))
    assert ask("sparql", "-", "--json").out == '{"ask": true}\n'


def test_export(ask, tmp_path):
    assert ask("export", str(tmp_path / "a.csv"), "--concept", "death").err.startswith("Wrote 1 edge to")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 2


def test_a_query_imports_nothing_heavy(run):
    heavy = {"apache_beam", "networkx", "onnxruntime", "pyarrow.compute", "pyoxigraph", "rdflib", "torch"}
    script = f"import sys; from causemine.jobs.cli import main; main(sys.argv[1:]); print({heavy} & sys.modules.keys())"
    command = [sys.executable, "-c", script, "causes", run, "death"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("set()\n")


def test_explore_serves_until_it_is_interrupted(run):
    # A test run in the background inherits an ignored Ctrl-C.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "from causemine.jobs.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", script, "explore", run, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as explorer:
        try:
            (url,) = (word for word in explorer.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
            assert json.load(build_opener(ProxyHandler({})).open(f"{url}api/run")) == {"name": "run"}
        finally:
            explorer.send_signal(signal.SIGINT)
    assert explorer.returncode == 0
