import pytest

from causemine.graph import CausalGraph


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        ("warming", "causes", "thaw"),
        ("thaw", "causes", "methane"),
        ("methane", "causes", "warming"),
        *[("warming", "causes", "cloud")] * 3,
        ("cloud", "reduces", "warming"),
        ("thaw", "causes", "warming", "hedged"),
        *[("coffee", "causes", "cancer"), ("coffee", "reduces", "cancer")] * 2,
        *[("smoking", "causes", "cancer")] * 9,
        ("smoking", "causes", "cancer", "denied"),
    ]
    return CausalGraph(make_run(claims))


def section(answer, kind, *columns):
    return [tuple(row[column] for column in ("name", *columns)) for row in answer.to_pylist() if row["kind"] == kind]


def test_sections(graph):
    answer = graph.stats()
    counts = dict(section(answer, "count", "count"))
    assert [counts[name] for name in ("documents", "claims", "concepts", "edges", "contested edges")] == [
        22,
        22,
        7,
        9,
        3,
    ]
    assert section(answer, "hub", "in_degree", "out_degree")[0] == ("warming", 3, 2)
    assert section(answer, "contested", "count", "denied") == [("coffee → cancer", 4, 0), ("smoking → cancer", 9, 1)]
    assert section(answer, "loop", "sign") == [
        ("cloud → warming → cloud", "reduces"),
        ("methane → warming → thaw → methane", "causes"),
    ]


def test_filters_reach_every_section(graph):
    answer = graph.stats(relation="causes", limit=1)
    assert dict(section(answer, "count", "count"))["edges"] == 7
    assert section(answer, "hub", "in_degree", "out_degree") == [("warming", 2, 2)]
    assert section(answer, "loop") == [("methane → warming → thaw → methane",)]


def test_a_loop_is_listed_once_and_with_its_sign(make_run):
    claims = [("fire", "causes", "heat"), ("heat", "causes", "fire"), *[("heat", "affects", "fire")] * 2]
    loops = [row for row in CausalGraph(make_run(claims)).stats().to_pylist() if row["kind"] == "loop"]
    assert [(row["name"], row["sign"]) for row in loops] == [("fire → heat → fire", "causes")]
