import pytest

from causemine.graph import CausalGraph, GraphError, notes_of

DEFINED = "Chronic kidney disease (CKD) causes anemia."


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        *[("severe drought", "causes", "famine")] * 3,
        ("drought", "reduces", "crop yield"),
        ("Chronic kidney disease", "causes", "anemia", {"sentence": DEFINED, "doc_id": "paper"}),
        ("CKD", "causes", "itching", {"doc_id": "paper"}),
        ("CKD", "causes", "fatigue"),
        ("AIDS", "causes", "death"),
        ("aid", "reduces", "famine"),
        ("O'Neill's 100% rule", "causes", "tumours"),
    ]
    return CausalGraph(make_run(claims))


@pytest.mark.parametrize(
    ("words", "concepts"),
    [
        ("Droughts", ["drought", "severe drought"]),
        ("dro", ["severe drought", "drought"]),
        ("drought sev", ["severe drought"]),
        ("ought", []),
        ("tumour", ["tumor"]),
        ("ckd", ["ckd", "chronic kidney disease"]),
        ("%", []),
        ("'); DROP TABLE edges; --", []),
        ("\udcff\0", []),
    ],
)
def test_search(graph, words, concepts):
    assert graph.search(words)["concept"].to_pylist() == concepts


def test_search_counts_only_the_edges_that_pass(graph):
    assert graph.search("drought", relation="causes")["concept"].to_pylist() == ["severe drought"]
    assert graph.search("famine", relation="reduces").select(["mentions", "in_degree"]).to_pylist() == [
        {"mentions": 1, "in_degree": 1}
    ]


@pytest.mark.parametrize(
    ("words", "near"),
    [("famin", "famine"), ("drougth", "drought"), ("yield", "crop yield"), ("great famine", "famine")],
)
def test_a_miss_suggests_near_concepts(graph, words, near):
    with pytest.raises(GraphError, match=f"did you mean '{near}'"):
        graph.causes(words)


@pytest.mark.parametrize(("words", "other"), [("ckd", "chronic kidney disease"), ("CKD", "chronic kidney disease")])
def test_an_acronyms_other_meanings_are_named(graph, words, other):
    assert repr(other) in notes_of(graph.effects(words)).remarks[0]


def test_aids_is_not_aid(graph):
    assert graph.effects("AIDS")["effect"].to_pylist() == ["death"]
    assert graph.effects("aid")["effect"].to_pylist() == ["famine"]


def test_every_concept_answers_to_its_own_name(graph):
    for concept in graph.to_networkx():
        assert notes_of(graph.effects(concept)).concepts == [concept]


def test_an_alias_finds_its_concept(make_run):
    run = make_run(
        [("smoking", "causes", "heart attack")], aliases="wording,name\nheart attack,myocardial infarction\n"
    )
    assert CausalGraph(run).causes("Heart attacks")["effect"].to_pylist() == ["myocardial infarction"]


@pytest.mark.parametrize(("words", "message"), [(" ", "empty"), ("a" * 5000, "too long")])
def test_unusable_words_are_refused(graph, words, message):
    with pytest.raises(GraphError, match=message):
        graph.causes(words)
