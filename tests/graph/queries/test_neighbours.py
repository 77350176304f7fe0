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
    assert first["score"] == pytest.approx((2.35 + 0.45 + 0.45) / (2.35 + 0.45 + 0.45 + 1), abs=1e-5)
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
