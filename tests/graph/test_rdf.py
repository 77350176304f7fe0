import io
import re
from pathlib import Path

import duckdb
import pyoxigraph
import pytest
import rdflib

from causemine.graph.iris import PREFIXES
from causemine.graph.rdf import write_rdf

BASE = "https://example.org/o'brien/"
HOSTILE = ['"quoted" <b>&amp; \\u0041 \\', '""" . <urn:x> <urn:y> <urn:z> . #', "=1+1 \0\x1b\x7f\r\n\u2028 😀 100%"]
CLAIMS = [
    *[("Smoking", "causes", "lung cancer", {"url": "https://example.org/a", "title": "Tobacco"})] * 2,
    ("lung cancer", "causes", "coughing"),
    ("severe drought", "causes", "famine"),
    ("drought", "causes", "wildfires"),
    ("coffee", "causes", "lung cancer"),
    ("coffee", "causes", "lung cancer", "denied"),
    ("radon", "causes", "lung cancer", "hedged"),
]
EXAMPLE = re.compile(r"```sparql\n(.*?)```\n\n(?:\|.*?\n){2}((?:\|.*?\n)+)", re.DOTALL)
DOCUMENT = (Path(__file__).parents[2] / "docs" / "rdf.md").read_text()


def answers(run, query):
    """A query's rows as text, on which rdflib and Oxigraph must agree."""
    store = pyoxigraph.Store()
    store.load(path=run / "graph.ttl")
    found = [[term.value for term in row] for row in store.query(query, prefixes=PREFIXES)]
    graph = rdflib.Graph().parse(run / "graph.ttl")
    assert sorted(found) == sorted([str(term) for term in row] for row in graph.query(query, initNs=PREFIXES))
    return found


@pytest.fixture(scope="module")
def run(make_run):
    return make_run(CLAIMS, aliases="lung cancer,lung cancer,http://id.nlm.nih.gov/mesh/D008175")


def test_the_documented_queries_give_the_documented_answers(run):
    examples = EXAMPLE.findall(DOCUMENT)
    assert len(examples) == DOCUMENT.count("```sparql") > 0
    for query, table in examples:
        assert answers(run, query) == [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def test_every_term_is_defined_and_documented(run):
    used = {term for [term] in answers(run, "SELECT DISTINCT ?p { ?s ?p ?o FILTER STRSTARTS(STR(?p), STR(cm:)) }")}
    defined = {term for [term] in answers(run, "SELECT ?p { ?p a ?kind FILTER STRSTARTS(STR(?p), STR(cm:)) }")}
    assert used <= defined
    assert all(f"`cm:{term.removeprefix(PREFIXES['cm'])}`" in DOCUMENT for term in defined)


def test_only_asserted_and_unrefuted_edges_are_direct_triples(run):
    labels = "?cause rdfs:label ?name . ?effect rdfs:label 'lung cancer' } ORDER BY ?name"
    assert answers(run, "SELECT ?name { ?cause cm:causes ?effect . " + labels) == [["smoking"]]
    stated = answers(run, "SELECT ?name { [] a rdf:Statement ; rdf:subject ?cause ; rdf:object ?effect . " + labels)
    assert stated == [["coffee"], ["radon"], ["smoking"]]


def test_evidence_is_the_best_few_distinct_sentences(make_run):
    stances = [("a", "asserted", 0.9), ("a", "asserted", 0.9), ("b", "asserted", 0.8), ("c", "asserted", 0.7)]
    stances += [("d", "asserted", 0.6), ("e", "hedged", 1), ("f", "denied", 1)]
    run = make_run(
        [("salt", "causes", "rust", s, {"sentence": f"salt rust {n}", "confidence": c}) for n, s, c in stances]
    )
    found = answers(run, "SELECT ?text { ?edge cm:evidence/cm:sentence ?text } ORDER BY ?text")
    assert found == [["salt rust a"], ["salt rust b"], ["salt rust c"]]


@pytest.fixture(scope="module")
def hostile_run(make_run):
    claims = [
        {"cause": text, "effect": "mud", "sentence": f"{text} mud"} | dict.fromkeys(("title", "url", "source"), text)
        for text in HOSTILE
    ]
    claims += [
        ("thick mud", "reduces", "Speed"),
        ("mud", "affects", "speeds"),
        ("Thick muds", "causes", "rut", "hedged"),
    ]
    return make_run(claims, base_iri=BASE, aliases="rut,rut,cm:rut\nrut,rut,https://example.org/it's")


def test_text_stays_text(hostile_run):
    query = "SELECT ?text ?title { ?claim cm:sentence ?text ; prov:wasDerivedFrom/dcterms:title ?title }"
    assert sorted(answers(hostile_run, query)) == sorted([f"{text} mud", text] for text in HOSTILE)
    assert answers(hostile_run, "SELECT ?c { ?c rdfs:label 'mud' }") == [[f"{BASE}concept/mud"]]


@pytest.mark.parametrize(("syntax", "ending"), [("turtle", "ttl"), ("ntriples", "nt"), ("jsonld", "jsonld")])
def test_every_syntax_holds_the_same_triples(hostile_run, syntax, ending):
    file = io.BytesIO()
    with duckdb.connect() as database:
        for name in ("claims", "edges", "concepts"):
            database.read_parquet(f"{hostile_run}/{name}/*.parquet").create_view(f"my_{name}")
        write_rdf(database, file, BASE, syntax, edges="my_edges", concepts="my_concepts", claims="my_claims")
    written = pyoxigraph.parse(file.getvalue(), pyoxigraph.RdfFormat.from_extension(ending))
    assert set(written) == set(pyoxigraph.parse(path=hostile_run / "graph.ttl"))


def test_an_empty_graph_holds_the_vocabulary(make_run):
    assert len(answers(make_run([]), "SELECT ?match { cm:causes skos:closeMatch ?match }")) == 2


def test_no_folder_of_an_input_is_published(make_run):
    sources = ["/home/secret/a.txt", "s3://secret/2020/a.txt", "C:\\secret\\a.txt"]
    run = make_run([("salt", "causes", "rust", {"source": source, "position": 1}) for source in sources])
    assert "secret" not in (run / "graph.ttl").read_text()
    assert answers(run, "SELECT ?name { ?document a prov:Entity ; dcterms:source ?name }") == [["a.txt"]] * 3
