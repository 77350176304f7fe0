import gc
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pyoxigraph
import pytest

from causemine.graph import CausalGraph, GraphError
from causemine.graph.iris import PREFIXES
from causemine.graph.queries import store
from causemine.graph.queries.run import open_run

CAUSES = "SELECT ?name { [] cm:causes/rdfs:label ?name } ORDER BY ?name"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/causemine/sparql"


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [("strike", "causes", "poor service", {"meta_year": "2020"}), ("poor service", "causes", "complaint")]
    return CausalGraph(make_run(claims))


@pytest.fixture
def loads(monkeypatch):
    calls, load = [], store._load
    monkeypatch.setattr(store, "_load", lambda *arguments: calls.append(1) or load(*arguments))
    return calls


def names(graph, **filters):
    return graph.sparql(CAUSES, **filters)["name"].to_pylist()


def test_each_form_of_query(graph):
    query = (
        "SELECT ?n ?s ?status ?none (?n > 0 AS ?some) { ?e cm:sentences ?n; cm:score ?s; cm:status ?status } LIMIT 1"
    )
    assert graph.sparql(query).to_pylist() == [
        {"n": 1, "s": pytest.approx(0.9 / 1.9), "status": "asserted", "none": None, "some": True}
    ]
    assert graph.sparql("ASK { ?a cm:causes/cm:causes ?b }").to_pylist() == [{"ask": True}]
    built = graph.sparql("CONSTRUCT { ?a cm:affects ?b } { ?a cm:causes/cm:causes ?b }")
    assert built.select(["subject", "object"]).to_pylist() == [
        {"subject": "urn:causemine:concept/strike", "object": "urn:causemine:concept/complaint"}
    ]
    assert graph.sparql("SELECT ?x { VALUES ?x { 1 'a' } }")["x"].to_pylist() == ["1", "a"]


def test_the_rdf_is_loaded_once_and_the_run_is_not_written(graph, loads):
    before = sorted(graph.folder.rglob("*"))
    assert names(graph) == names(CausalGraph(graph.folder)) == ["complaint", "poor service"]
    assert names(graph, where="year = 2020") == names(graph, where="year = 2020") == ["poor service"]
    assert names(graph, relation=None, where="") == ["complaint", "poor service"]
    assert len(loads) == 2
    assert sorted(graph.folder.rglob("*")) == before


def test_stores_go_with_their_builds_and_runs(make_run, graph, tmp_path, cache):
    for effect in ("flood", "storm"):  # of one length, so that the files' sizes may be the same
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        assert names(CausalGraph(make_run([("rain", "causes", effect)], folder=tmp_path / "run"))) == [effect]
    assert len(list(cache.glob("*/*-*"))) == 1
    shutil.rmtree(tmp_path / "run")
    names(graph)
    assert len(list(cache.iterdir())) == 1


def test_a_damaged_store_is_made_again(graph, cache):
    names(graph)
    for file in cache.rglob("*.sst"):
        file.unlink()
    assert names(graph) == ["complaint", "poor service"]


def test_no_cache_folder_is_needed(graph, tmp_path):
    (tmp_path / "cache").write_text("a file, so that no folder can be made")
    assert names(graph) == ["complaint", "poor service"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { ?s ?p ?o . sErViCe silent<URL>{} }",
        "PREFIX : <URL> ASK { ?s ?p 1SERVICE:x {} }",
        r"ASK { \u0053ERV\U00000049CE <URL> {} }",
        "ASK { FILTER EXISTS { VALUES ?at { <URL> } SERVICE ?at {} } }",
        "LOAD <URL>",
        "INSERT DATA { <a:a> <a:b> <a:c> }",
        "DELETE WHERE { ?s ?p ?o }",
        "SELECT",
    ],
)
def test_other_servers_and_updates_are_refused(graph, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with pytest.raises(GraphError, match="refused") as refusal:
            graph.sparql(query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/"))
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "\n" not in str(refusal.value)


def test_the_word_service_is_otherwise_free(graph):
    query = 'SELECT ?service { ?service rdfs:label "poor service" } # no SERVICE here'
    assert graph.sparql(query)["service"].to_pylist() == ["urn:causemine:concept/poor%20service"]


@pytest.mark.parametrize(
    ("query", "is_partial"),
    [
        (CAUSES, True),
        (
            "SELECT ?n { ?e a rdf:Statement ; cm:evidence [ cm:causeEnd ?n ; prov:wasDerivedFrom/dcterms:source ?s ] }",
            True,
        ),
        ("PREFIX : <urn:causemine:vocab:cau> PREFIX cm: <urn:x> SELECT ?a { ?a :ses+|^cm:y ?b }", True),
        ("SELECT ?a (EXISTS { ?a cm:causes [] } AS ?b) { ?a <http://www.w3.org/2000/01/rdf-schema#label> [] }", True),
        ("SELECT ?a { { SELECT ?a { ?a a skos:Concept } } MINUS { [] rdf:object ?a } }", True),
        ("CONSTRUCT WHERE { ?a cm:score ?b }", True),
        ("SELECT ?a { VALUES ?a { 1 } }", True),
        ("SELECT ?p { ?a cm:causes ?b ; ?p [] }", False),
        ("SELECT ?a { ?a cm:causes [ rdfs:label ?name , 'complaint' ; ?p ?o ] }", False),
        ("SELECT ?a { ?a cm:causes [] FILTER EXISTS { ?e ?p ?a ; cm:score [] } }", False),
        ("CONSTRUCT WHERE { ?a ?p 'strike' }", False),
        ("SELECT ?a { ?a skos:broader* <urn:causemine:concept/strike> }", False),
        ("SELECT ?a { ?a (skos:broader)? ?a }", False),
        ("SELECT ?b { ?a !cm:causes ?b }", False),
        ("SELECT ?b { ?a !(^cm:causes) ?b }", False),
        ("DESCRIBE <urn:causemine:concept/strike>", False),
        ("BASE <http://www.w3.org/2000/01/> SELECT ?a { ?a <rdf-schema#label> [] }", False),
        ("SELECT ?b { ?a cm:causes [] LATERAL { ?a rdfs:label ?b } }", False),
    ],
)
def test_a_large_run_loads_only_what_a_query_can_match(graph, monkeypatch, tmp_path, query, is_partial):
    whole = pyoxigraph.Store()
    whole.load(path=graph.folder / "graph.ttl")
    monkeypatch.setattr(store, "FEW_EDGES", 0)
    loaded = store.open_store(open_run(graph.folder), {}, query)
    found, expected = (
        sorted(str(list(row)) for row in each.query(query, prefixes=PREFIXES)) for each in (loaded, whole)
    )
    assert found == expected != []
    assert (len(loaded) < len(whole)) == is_partial


def test_a_store_grows_by_what_the_next_query_lacks(graph, monkeypatch, loads):
    monkeypatch.setattr(store, "FEW_EDGES", 0)
    counted = "SELECT (COUNT(*) AS ?n) {{ ?a {} ?b }}".format
    for predicate in ("cm:causes", "cm:score", "cm:causes", "cm:sentence", "cm:evidence", "cm:score"):
        assert graph.sparql(counted(predicate))["n"].to_pylist() == [2]
    assert graph.sparql(counted("?p"))["n"].to_pylist() == [len(graph.to_rdflib())]
    assert names(graph) == ["complaint", "poor service"]
    assert len(loads) == 5


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_threads_may_ask_for_different_predicates_at_once(graph, monkeypatch):
    monkeypatch.setattr(store, "FEW_EDGES", 0)
    queries = [f"SELECT ?b {{ ?a cm:{name} ?b }}" for name in ("causes", "score", "sentence", "evidence", "denied")]
    with ThreadPoolExecutor(len(queries)) as threads:
        assert {len(answer) for answer in threads.map(graph.sparql, queries)} == {2}
    gc.collect()
