import json
import re
import shutil
from pathlib import Path

import networkx
import pyarrow.parquet as pq
import pytest
import rdflib

from causemine.graph import CausalGraph, GraphError

CLAIMS = [
    ("smoking", "causes", "lung cancer"),
    ("Smoking", "causes", "lung cancer"),
    ("smoking", "affects", "lung cancer"),
    ("exercise", "reduces", "stroke"),
]


@pytest.fixture(scope="module")
def run(make_run):
    return make_run(CLAIMS)


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "copy")


def amend(run, **changes):
    manifest = run / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def test_networkx_has_the_rows_of_the_tables(run):
    graph = CausalGraph(run).to_networkx()
    assert isinstance(graph, networkx.MultiDiGraph)
    assert graph.number_of_edges() == 3
    for row in pq.read_table(run / "edges").to_pylist():
        assert graph.edges[row.pop("cause"), row.pop("effect"), row["relation"]] == row
    assert dict(graph.nodes(data=True)) == {
        row.pop("concept"): row for row in pq.read_table(run / "concepts").to_pylist()
    }


def test_rdflib_has_the_triples_of_the_file(run):
    assert set(CausalGraph(run).to_rdflib()) == set(rdflib.Graph().parse(run / "graph.ttl"))


def test_both_take_filters(run):
    graph = CausalGraph(run)
    assert list(graph.to_networkx(relation="reduces").edges) == [("exercise", "stroke", "reduces")]
    assert len(list(graph.to_rdflib(min_score=0.6).subjects(rdflib.RDF.type, rdflib.RDF.Statement))) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"complete": False}, "incomplete"), ({"format_version": 99}, "upgrade"), ({"format_version": None}, "not a run")],
)
def test_a_run_that_cannot_be_trusted_is_refused_also_when_open_already(copy, changes, message):
    graph = CausalGraph(copy)
    amend(copy, **changes)
    for use in (lambda: CausalGraph(copy), graph.stats, graph.to_rdflib, lambda: graph.sparql("ASK {}")):
        with pytest.raises(GraphError, match=message):
            use()


def test_what_is_no_run_is_refused(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/manifest.json").write_text("[1, 2]")
    for path, message in (
        (tmp_path, "not a run"),
        (tmp_path / "app", "not a run"),
        (tmp_path / "app/manifest.json", "not a run"),
        (tmp_path / "missing", "does not exist"),
        ("s3://bucket/run", "copy the run"),
    ):
        with pytest.raises(GraphError, match=message):
            CausalGraph(path)


def test_a_damaged_table_is_named(copy):
    next((copy / "edges").iterdir()).write_bytes(b"half a file")
    with pytest.raises(GraphError, match=r"edges/.*causemine build"):
        CausalGraph(copy).causes("stroke")
    shutil.rmtree(copy / "edges")
    with pytest.raises(GraphError, match="lost its edges/"):
        CausalGraph(copy).causes("stroke")


def test_damaged_rdf_is_named(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (copy / "graph.ttl").write_text("<urn:a> <urn:b> ")
    for use in (CausalGraph(copy).to_rdflib, lambda: CausalGraph(copy).sparql("ASK {}")):
        with pytest.raises(GraphError, match=r"damaged.*causemine build"):
            use()


@pytest.mark.parametrize("name", ["it's [a] run*?", "cause=x/ünï {1}"])
def test_any_folder_name_will_do(run, tmp_path, name):
    copy = shutil.copytree(run, tmp_path / name)
    (copy / "edges/._part-00000.parquet").write_bytes(b"left by macOS")
    assert CausalGraph(copy).causes("stroke")["cause"].to_pylist() == ["exercise"]


def test_a_tilde_need_not_name_a_home(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(run, "~old-run")
    assert CausalGraph("~old-run").export("~draft.csv") == 3
    assert (tmp_path / "~draft.csv").is_file()


def test_an_empty_run_answers(make_run):
    graph = CausalGraph(make_run([]))
    assert graph.to_networkx().number_of_nodes() == 0
    assert graph.search("smoking").num_rows == 0
    assert set(graph.stats()["count"].to_pylist()) == {0}
    with pytest.raises(GraphError, match="no concept"):
        graph.causes("smoking")


@pytest.mark.parametrize(
    "options", [{"relation": "cures"}, {"min_score": 2}, {"min_score": float("nan")}, {"limit": 0}]
)
def test_bad_options_are_refused(run, options):
    with pytest.raises(GraphError):
        CausalGraph(run).causes("stroke", **options)


def test_a_misspelt_filter_is_not_ignored(run):
    graph = CausalGraph(run)
    for use in (graph.stats, graph.to_rdflib):
        with pytest.raises(TypeError, match="minscore"):
            use(minscore=0.5)


def test_the_manuals_python_runs(make_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    claims = [("smoking", "causes", "hypertension"), ("hypertension", "causes", "stroke", {"meta_year": "2021"})]
    make_run(claims, folder=tmp_path / "run")
    manual = (Path(__file__).parents[2] / "docs/queries.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["answer"]["cause"].to_pylist() == ["hypertension"]
