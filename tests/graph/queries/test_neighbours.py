from math import log

import pyarrow.parquet as pq
import pytest

from causemine.graph import CausalGraph, notes_of
from causemine.graph.queries import neighbours

BEST = "Doctors know that hypertension causes strokes."


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        ("hypertension", "causes", "stroke", "hedged", {"confidence": 1.0}),
        ("hypertension", "causes", "strokes", {"sentence": BEST, "confidence": 0.95, "title": "Heart"}),
        ("hypertension", "causes", "stroke"),
        ("hypertension", "causes", "ischemic stroke"),
        ("chronic hypertension", "causes", "stroke"),
        ("aspirin", "reduces", "stroke"),
        ("clot", "causes", "acute ischemic stroke"),
        ("stroke", "causes", "recurrent stroke"),
        ("coffee", "causes", "stroke"),
        ("coffee", "causes", "stroke", "denied"),
        *[("coffee", "causes", "ischemic stroke")] * 2,
        *[("smoking", "causes", "cancer")] * 2,
        *[("smoking", "causes", "lung cancer")] * 2,
        ("smoking", "reduces", "skin cancer"),
        ("lung injury", "causes", "pain"),
        ("fall", "causes", "injury"),
    ]
    return CausalGraph(make_run(claims))


def pairs(answer):
    return [(row["cause"], row["effect"]) for row in answer.to_pylist()]


def test_exact_answers_are_the_edges_by_score(graph):
    edges = [row for row in pq.read_table(graph.folder / "edges").to_pylist() if row["effect"] == "stroke"]
    answer = graph.causes("Strokes", narrower=False).select(list(edges[0])).to_pylist()
    assert answer == sorted(edges, key=lambda row: (-row["score"], row["cause"]))


def test_repeats_stand_under_one_answer_and_lift_it(graph):
    first = graph.causes("stroke").to_pylist()[0]
    assert (first["cause"], first["effect"], first["sentences"]) == ("hypertension", "stroke", 3)
    assert {(edge["cause"], edge["effect"]) for edge in first["also"]} == {
        ("chronic hypertension", "stroke"),
        ("hypertension", "ischemic stroke"),
    }
    assert first["score"] == pytest.approx(1 - 1 / (1 + 2.35 + log(1 + 0.45 + 0.45)), abs=1e-5)
    assert (first["sentence"], first["title"]) == (BEST, "Heart")


def test_narrower_concepts_count_for_less_and_tautologies_not_at_all(graph):
    found = pairs(graph.causes("stroke"))
    assert found.index(("aspirin", "stroke")) < found.index(("clot", "acute ischemic stroke"))
    assert ("stroke", "recurrent stroke") not in found
    assert pairs(graph.effects("stroke")) == [("stroke", "recurrent stroke")]


def test_a_refuted_edge_is_not_hidden_by_a_narrower_one(graph):
    statuses = {row["effect"]: row["status"] for row in graph.causes("stroke").to_pylist() if row["cause"] == "coffee"}
    assert statuses == {"stroke": "refuted", "ischemic stroke": "asserted"}


def test_a_narrower_answer_with_its_own_support_or_relation_stays(graph):
    assert graph.effects("smoking")["effect"].to_pylist() == ["cancer", "lung cancer", "skin cancer"]


def test_filters_and_limit(graph):
    assert pairs(graph.causes("stroke", relation="reduces")) == [("aspirin", "stroke")]
    assert pairs(graph.causes("stroke", min_score=0.6)) == [("hypertension", "stroke")]
    assert min(graph.causes("stroke", min_score=0.4)["score"].to_pylist()) >= 0.4
    whole, cut = graph.causes("stroke", limit=None), graph.causes("stroke", limit=2)
    assert pairs(cut) == pairs(whole)[:2]
    assert notes_of(cut).total == whole.num_rows == 5


def test_a_hubs_answers_come_from_its_best_edges(make_run, monkeypatch):
    monkeypatch.setattr(neighbours, "POOL", 1)
    graph = CausalGraph(make_run([(f"gene{n}", "causes", "cancer", {"confidence": n / 300}) for n in range(1, 251)]))
    answer = graph.causes("cancer", limit=2)
    assert (answer["cause"].to_pylist(), notes_of(answer).total) == (["gene250", "gene249"], 250)
    assert graph.causes("cancer", limit=None).num_rows == graph.causes("cancer", limit=10**30).num_rows == 250


def test_no_answer_points_to_concepts_that_have_some(graph):
    answer = graph.causes("lung injuries")
    assert answer.num_rows == 0
    assert "'injury'" in notes_of(answer).remarks[0]


def test_an_alias_keeps_a_concepts_narrower_ones(make_run):
    claims = [("heart attacks", "causes", "death"), ("severe heart attack", "causes", "panic")]
    claims += [("infarction", "causes", "pain"), ("long COVID-19", "causes", "fatigue"), ("covid", "causes", "fever")]
    graph = CausalGraph(make_run(claims, aliases="heart attack,Myocardial infarction\ncovid,COVID-19"))
    assert graph.effects("heart attack")["effect"].to_pylist() == ["death", "panic"]
    assert graph.effects("infarction")["effect"].to_pylist() == ["pain", "death", "panic"]
    assert graph.effects("covid")["effect"].to_pylist() == ["fever", "fatigue"]


def test_a_short_list_points_to_related_concepts_only(make_run):
    claims = [("smoke", "causes", "crew injury"), *[(cause, "causes", "injury") for cause in ("fall", "fatigue")]]
    claims += [(cause, "causes", effect) for cause in ("fall", "fatigue") for effect in ("crew rest", "brain injury")]
    remarks = notes_of(CausalGraph(make_run(claims)).causes("crew injuries")).remarks
    assert remarks == ["Related concepts have more causes: 'injury'."]


def test_one_documents_rewordings_are_one_answer(make_run):
    causes = ["weak exchange rates", "very weak exchange rates", "weak changes in exchange rates"] * 2
    causes += ["sudden very weak exchange rates", "strong exchange rates", "tax", "fuel tax"]
    graph = CausalGraph(make_run([(cause, "reduces", "margin", {"doc_id": "report"}) for cause in causes]))
    found = {row["cause"]: len(row["also"]) for row in graph.causes("margin").to_pylist()}
    assert found == {"weak exchange rate": 3, "strong exchange rate": 0, "tax": 0, "fuel tax": 0}


def test_an_answer_that_says_little_comes_later(make_run):
    effects = ["risks", "loss of these species", "wildfire risk"]
    graph = CausalGraph(
        make_run([("heat", "causes", each, {"confidence": 1 - n / 9}) for n, each in enumerate(effects)])
    )
    assert graph.effects("heat")["effect"].to_pylist() == ["wildfire risk", "risk", "loss of these species"]
    assert graph.effects("heat", narrower=False)["effect"][0].as_py() == "risk"


def test_affects_beside_a_direction_comes_later(make_run):
    claims = [("heat", "causes", "drought"), ("heat", "affects", "drought"), ("wind", "affects", "drought")]
    rows = CausalGraph(make_run(claims)).causes("drought").to_pylist()
    assert [(row["cause"], row["relation"]) for row in rows[1:]] == [("wind", "affects"), ("heat", "affects")]


def test_a_sentence_of_a_readable_length_is_quoted(make_run):
    sentences = {"12 % " * 90 + "rain causes mud": 0.99, "rain causes mud": 0.8}
    claims = [("rain", "causes", "mud", {"sentence": text, "confidence": c}) for text, c in sentences.items()]
    assert CausalGraph(make_run(claims)).causes("mud")["sentence"].to_pylist() == ["rain causes mud"]
