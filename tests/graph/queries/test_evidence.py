import pytest

from causemine.graph import CausalGraph, GraphError, notes_of


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        *[("coffee", "causes", "cancer", {"sentence": "Warning: coffee causes cancer.", "confidence": 0.99})] * 3,
        ("coffee", "causes", "cancer", "hedged", {"confidence": 1.0}),
        ("coffee", "causes", "cancer"),
        ("coffee", "reduces", "cancer"),
        ("coffee", "affects", "cancer", "denied"),
        ("coffee", "causes", "liver cancer"),
        ("tea", "reduces", "liver cancer"),
        ("vaccines", "causes", "autism", "denied"),
    ]
    return CausalGraph(make_run(claims))


def stances(answer):
    return [(row["stance"], row["edge_relation"], row["status"], row["copies"]) for row in answer.to_pylist()]


def test_distinct_sentences_for_and_against(graph):
    assert stances(graph.evidence("Coffee", "cancers")) == [
        ("for", "causes", "asserted", 3),
        ("for", "causes", "asserted", 1),
        ("for", "causes", "hedged", 1),
        ("for", "reduces", "asserted", 1),
        ("against", "affects", "denied", 1),
    ]


def test_the_limit_hides_no_side(graph):
    answer = graph.evidence("coffee", "cancer", limit=1)
    assert answer["edge_relation"].to_pylist() == ["causes", "reduces", "affects"]
    assert notes_of(answer).total == 5


def test_no_effect_at_all_counts_against_every_relation(graph):
    assert graph.evidence("coffee", "cancer", relation="reduces")["stance"].to_pylist() == ["for", "against"]
    assert set(graph.evidence("coffee", "cancer", min_score=0.5)["edge_relation"].to_pylist()) == {"causes", "affects"}


def test_a_pair_that_is_only_denied_has_evidence(graph):
    assert stances(graph.evidence("Vaccines", "autism")) == [("against", "causes", "denied", 1)]
    assert graph.evidence("coffee", "autism").num_rows == 0


def test_narrower_concepts_stand_in_where_the_pair_has_nothing(graph):
    assert graph.evidence("tea", "cancer")["effect_concept"].to_pylist() == ["liver cancer"]
    assert graph.evidence("tea", "cancer", narrower=False).num_rows == 0


def test_a_miss_suggests(graph):
    with pytest.raises(GraphError, match="did you mean 'coffee'"):
        graph.evidence("cofee", "cancer")


def test_what_is_only_denied_answers_to_its_alias_and_its_acronym(make_run):
    defined = {"sentence": "Tea never causes chronic kidney disease (CKD), or CKD."}
    claims = [("yoga", "causes", "hives", "denied"), ("Tea", "causes", "CKD", "denied", defined)]
    graph = CausalGraph(make_run(claims, aliases="hives,Urticaria"))
    assert graph.evidence("yoga", "Hives")["effect_concept"].to_pylist() == ["urticaria"]
    assert graph.evidence("tea", "CKD")["effect_concept"].to_pylist() == ["chronic kidney disease"]


def test_a_miss_points_to_denials(graph):
    with pytest.raises(GraphError, match=r"only denials .* 'vaccine', 'autism'"):
        graph.causes("Autism")
