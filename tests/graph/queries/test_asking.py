import pytest

from causemine.graph import CausalGraph, GraphError, notes_of


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        ("fatigue", "causes", "injury", {"sentence": "Firefighters say that fatigue causes injury."}),
        ("fatigue", "causes", "injury"),
        ("smoke", "causes", "eye injury", {"title": "A firefighter and a pilot"}),
        ("football", "causes", "injury"),
        ("firefighter injury", "causes", "delay"),
        ("cocaine", "causes", "stroke"),
        ("chronic cocaine use", "causes", "death"),
        ("a single injection of cocaine", "causes", "seizures"),
        ("less exposure to cocaine", "causes", "health"),
        ("cocaine treatment", "causes", "recovery"),
        ("poverty", "causes", "cocaine use"),
    ]
    return CausalGraph(make_run(claims))


def test_an_unstated_phrase_is_answered_from_the_sentences_that_have_its_words(graph):
    answer = graph.causes("firefighter injuries")
    assert [(row["cause"], row["sentences"]) for row in answer.to_pylist()] == [("fatigue", 1), ("smoke", 1)]
    assert "These are of 'injury', from the sentences that have 'firefighter'" in notes_of(answer).remarks[0]
    assert graph.causes("firefighter injuries", narrower=False).num_rows == 0


def test_the_phrase_need_not_be_a_concept(graph):
    answer = graph.causes("injuries to pilots")
    assert (answer["cause"].to_pylist(), notes_of(answer).concepts) == (["smoke"], ["injury to pilot"])
    with pytest.raises(GraphError, match="did you mean 'injury'"):
        graph.causes("foot injuries")


def test_taking_a_thing_counts_as_a_cause_and_not_as_an_effect(graph):
    answer = graph.effects("cocaine")
    assert answer["effect"].to_pylist() == ["stroke", "death", "seizure"]
    assert notes_of(answer).remarks == ["The effects of 'cocaine treatment' are listed apart."]
    assert graph.evidence("cocaine", "death")["cause"].to_pylist() == ["chronic cocaine use"]
    assert graph.effects("cocaine", narrower=False).num_rows == 1
    assert graph.causes("cocaine").num_rows == 0
