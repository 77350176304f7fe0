import math
import random

import networkx
import pytest

from causemine.graph import CausalGraph, GraphError, notes_of
from causemine.graph.queries import paths


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        ("exercise", "reduces", "obesity"),
        ("obesity", "reduces", "fitness"),
        ("obesity", "causes", "diabetes"),
        *[("morbid obesity", "causes", "diabetes")] * 2,
        ("morbid obesity", "causes", "apnea"),
        ("fitness", "affects", "mood"),
        ("mood", "causes", "exercise"),
        ("diabetes", "causes", "blindness", "hedged"),
        ("diabetes", "causes", "baldness"),
        ("diabetes", "causes", "baldness", "denied"),
    ]
    return CausalGraph(make_run(claims))


@pytest.mark.parametrize(
    ("end", "sign"), [("obesity", "reduces"), ("fitness", "causes"), ("diabetes", "reduces"), ("mood", "affects")]
)
def test_the_overall_sign(graph, end, sign):
    assert graph.paths("exercise", end)["sign"].to_pylist() == [sign]


@pytest.mark.parametrize("end", ["blindness", "baldness"])
def test_hedged_and_refuted_edges_enter_only_on_request(graph, end):
    assert graph.paths("exercise", end).num_rows == 0
    assert graph.paths("exercise", end, tentative=True)["steps"].to_pylist() == [3]


def test_a_narrower_end_serves_only_where_the_concept_has_no_such_edge(graph):
    assert graph.paths("obesity", "diabetes")["concepts"].to_pylist() == [["obesity", "diabetes"]]
    assert graph.paths("obesity", "apnea")["concepts"].to_pylist() == [["morbid obesity", "apnea"]]
    assert graph.paths("obesity", "apnea", narrower=False).num_rows == 0


def test_from_a_concept_to_itself_gives_its_loops(graph):
    assert graph.paths("mood", "mood", max_steps=4)["concepts"].to_pylist() == [
        ["mood", "exercise", "obesity", "fitness", "mood"]
    ]


def test_too_many_steps_are_refused(graph):
    with pytest.raises(GraphError, match="1 to 6"):
        graph.paths("mood", "fitness", max_steps=7)


def random_graph(make_run, seed):
    chance = random.Random(seed)
    names = [f"node{number}" for number in range(9)]
    claims = [
        (a, chance.choice(["causes", "reduces", "affects"]), b, {"confidence": chance.choice([0.6, 0.9, 0.99])})
        for a, b in (chance.choices(names, [1 / rank for rank in range(1, 10)], k=2) for _ in range(90))
    ]
    return CausalGraph(make_run(claims))


@pytest.mark.parametrize("seed", range(4))
def test_the_ranking_equals_a_search_of_all_chains(make_run, seed):
    graph = random_graph(make_run, seed)
    network = graph.to_networkx()
    chance = random.Random(seed)
    for steps in range(1, 6):
        (start, end), limit = chance.sample(sorted(network), 2), chance.choice([1, 5, 40])
        expected = sorted(
            (
                -math.prod(network.edges[edge]["score"] for edge in chain),
                len(chain),
                [start, *(edge[1] for edge in chain)],
                [edge[2] for edge in chain],
            )
            for chain in networkx.all_simple_edge_paths(network, start, end, steps)
        )
        found = graph.paths(start, end, max_steps=steps, limit=limit).to_pylist()
        assert [(-row["score"], row["steps"], row["concepts"], row["relations"]) for row in found] == expected[:limit]
        assert all([edge["effect"] for edge in row["edges"]] == row["concepts"][1:] for row in found)


def test_a_search_that_was_cut_says_so(make_run, monkeypatch):
    monkeypatch.setattr(paths, "BEAM", 2)
    graph = random_graph(make_run, 0)
    assert notes_of(graph.paths("node0", "node1", limit=500)).remarks == []
    assert len(notes_of(graph.paths("node0", "node1", max_steps=5, limit=500)).remarks) == 1
