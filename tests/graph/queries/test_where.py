import random

import duckdb
import pytest

from causemine.graph import CausalGraph, GraphError, notes_of
from causemine.graph.queries.run import open_run
from causemine.graph.queries.tables import open_tables


@pytest.fixture(scope="module")
def graph(make_run):
    fields = [
        ("999", "Acme", "1999-05-01"),
        ("2020", "O'Neil", "2020-01-31"),
        ("2021", "Acme", None),
        ("n/a", "", None),
    ]
    claims = [
        (
            f"cause{number}",
            "causes",
            "loss",
            dict(zip(("meta_year", "meta_Company", "meta_filed on"), kept, strict=True)),
        )
        for number, kept in enumerate(fields)
    ]
    return CausalGraph(make_run(claims))


@pytest.mark.parametrize(
    ("condition", "numbers"),
    [
        ("year >= 2020", "12"),
        ("meta_year = 2020", "1"),
        ("YEAR = '2020' -- a comment", "1"),
        ("2021 > year", "01"),
        ("year BETWEEN 1000 AND 2020", "1"),
        ("year NOT IN (999, 2020)", "2"),
        ("year + 1 = 2022", "2"),
        ("year LIKE '20%' AND company ILIKE 'acme'", "2"),
        ("company = 'O''Neil' OR year < 1000", "01"),
        ("\"filed on\" >= '2000-01-01'", "1"),
        ('year("filed on"::DATE) = 1999', "0"),
        ("\"filed on\" IS NULL AND claims > 0 AND doc_id <> 'doc2'", "3"),
    ],
)
def test_conditions(graph, condition, numbers):
    assert graph.causes("loss", where=condition)["cause"].to_pylist() == [f"cause{number}" for number in numbers]


def test_a_condition_that_no_document_meets_is_remarked(graph):
    answer = graph.causes("loss", where="year > 3000")
    assert answer.num_rows == 0
    assert notes_of(answer).remarks == ["No document meets the condition year > 3000."]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("month = 3", "only source, .*meta_year"),
        ('company = "Acme"', "single quotes"),
        ('"filed on" > 2000', "text such as '1999-05-01'"),
        ("year >", "one SQL condition"),
        ("year::INT > 0", "n/a"),
        ("true; DROP VIEW edges", "one SQL condition"),
        ("true) UNION (SELECT 1, 2", "one SQL condition"),
        ("year = '\udcff'", "one SQL condition"),
        ("(" * 5000 + "true" + ")" * 5000, "one SQL condition"),
    ],
    ids=lambda value: ascii(value[:25]),
)
def test_bad_conditions_name_their_cause(graph, condition, message):
    with pytest.raises(GraphError, match=message):
        graph.causes("loss", where=condition)


def test_nothing_outside_the_run_can_be_read(graph, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    with pytest.raises(GraphError, match="subquery"):
        graph.causes("loss", where=f"lower((SELECT content FROM read_text('{outside}'))) = 'private'")
    with open_tables(open_run(graph.folder), {}) as tables:
        for statement in (f"FROM read_text('{outside}')", f"COPY edges TO '{tmp_path}/copy.csv'"):
            with pytest.raises(duckdb.PermissionException):
                tables.rows(statement)
        settings = dict(tables.rows("SELECT name, value FROM duckdb_settings()"))
    closed = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
    assert [settings[name] for name in closed] == ["false"] * 3


@pytest.mark.parametrize("seed", range(2))
def test_edges_are_counted_as_if_the_run_had_only_those_documents(make_run, seed):
    chance = random.Random(seed)
    claims = [
        (
            chance.choice(["heat", "extreme heat", "rain"]),
            chance.choice(["causes", "reduces", "affects"]),
            chance.choice(["fire", "forest fire", "rain"]),
            chance.choice(["asserted", "asserted", "hedged", "denied"]),
            {
                "doc_id": f"doc{number // 3}",
                "meta_year": str(2000 + number // 3 % 2),
                "sentence": f"extreme heat rain forest fire {number}",
            },
        )
        for number in range(90)
    ]
    whole = CausalGraph(make_run(claims))
    part = CausalGraph(make_run([claim for claim in claims if claim[4]["meta_year"] == "2001"]))
    for ask, columns in (
        (lambda graph, **more: graph.causes("fire", **more), ["edge_id", "status", "sentences", "score", "also"]),
        (lambda graph, **more: graph.paths("heat", "fire", **more), ["concepts", "score", "edges"]),
        (lambda graph, **more: graph.evidence("heat", "fire", **more), ["sentence", "stance"]),
        (lambda graph, **more: graph.search("fire", **more), ["concept", "mentions", "in_degree"]),
        (lambda graph, **more: graph.stats(**more), ["name", "count", "score"]),
    ):
        expected = ask(part).select(columns).to_pylist()
        assert expected
        assert ask(whole, where="year = 2001").select(columns).to_pylist() == expected
