import random

import pyarrow.parquet as pq
import pytest

from causemine.graph import finishing
from causemine.graph.concepts import table
from causemine.graph.database import scratch_database
from causemine.graph.schema import CLAIMS, CONCEPTS, EDGES, RELATIONS


def rows(run, name):
    return pq.read_table(run / name).to_pylist()


def test_three_wordings_give_one_edge(make_run):
    run = make_run(
        {"cause": cause, "effect": effect, "sentence": f"{cause} {verb} {effect}."}
        for cause, verb, effect in (
            ("Wildfires", "cause", "air pollution"),
            ("The wildfire", "caused", "air pollution"),
            ("Wildfires", "lead to", "an increase in air pollution"),
        )
    )
    [edge] = rows(run, "edges")
    assert [edge[key] for key in ("cause", "relation", "effect")] == ["wildfire", "causes", "air pollution"]
    assert edge["sentences"] == 3
    assert rows(run, "concepts") == [
        {"concept": "air pollution", "iri": "urn:causemine:concept/air%20pollution", "label": "air pollution"}
        | {"aliases": [], "broader": [], "exact_match": [], "mentions": 3, "in_degree": 1, "out_degree": 0},
        {"concept": "wildfire", "iri": "urn:causemine:concept/wildfire", "label": "Wildfires"}
        | {"aliases": ["The wildfire", "Wildfires"], "broader": [], "exact_match": []}
        | {"mentions": 3, "in_degree": 0, "out_degree": 1},
    ]


@pytest.mark.parametrize("claims", [[], [("salt", "causes", "rust", "denied")], [("salt", "reduces", "ice")]])
def test_tables_have_their_schemas_with_or_without_rows(make_run, claims):
    run = make_run(claims)
    for name, schema in (("claims", CLAIMS), ("edges", EDGES), ("concepts", CONCEPTS)):
        stored = pq.read_table(run / name).schema
        assert (stored.names, stored.types) == (schema.names, schema.types)
    assert len(rows(run, "concepts")) == 2 * len(rows(run, "edges"))


def test_strength_is_causalnets(make_run):
    counts = {("rain", "flood"): 3, ("rain", "mud"): 1, ("thaw", "flood"): 2}
    claims = [(cause, "causes", effect) for (cause, effect), n in counts.items() for _ in range(n)]
    edges = rows(make_run([*claims, ("dam", "reduces", "flood")]), "edges")
    strengths = {(edge["cause"], edge["effect"]): edge["strength"] for edge in edges}
    both, cause, effect = 3 / 6, 4 / 6, 5 / 6
    necessity, sufficiency = both / (cause**0.66 * effect), both / (cause * effect**0.66)
    assert strengths["rain", "flood"] == pytest.approx(necessity**0.5 * sufficiency**0.5)
    assert strengths["dam", "flood"] is None


def test_broader_links_go_to_the_nearest_concepts_in_the_graph(make_run):
    causes = ["drought", "severe winter drought", "long severe winter drought in Spain", "drought in Spain", "hot sun"]
    run = make_run([(cause, "causes", "famine") for cause in causes])
    assert {row["concept"]: row["broader"] for row in rows(run, "concepts") if row["broader"]} == {
        "severe winter drought": ["drought"],
        "drought in spain": ["drought"],
        "long severe winter drought in spain": ["drought in spain", "severe winter drought"],
    }


def test_an_alias_file_names_and_grounds_a_concept(make_run):
    aliases = "flu,Influenza,https://example.org/b\ngrippe,Influenza,https://example.org/a\nunused,other,\n"
    fever, flu = rows(make_run([("The flu", "causes", "fever")], aliases=aliases), "concepts")
    assert (flu["concept"], flu["label"], flu["aliases"]) == ("influenza", "Influenza", ["The flu", "flu", "grippe"])
    assert (flu["exact_match"], fever["exact_match"]) == (["https://example.org/a", "https://example.org/b"], [])


def test_aliases_make_no_cycle_of_broader_links(make_run):
    causes = ["diabetes", "sweet diabetes", "severe diabetes", "very sweet diabetes"]
    run = make_run([(cause, "causes", "pain") for cause in causes], aliases="diabetes,very sweet diabetes")
    assert {row["concept"]: row["broader"] for row in rows(run, "concepts") if row["broader"]} == {
        "severe diabetes": ["very sweet diabetes"],
        "very sweet diabetes": ["sweet diabetes"],
    }


def test_order_and_partitioning_change_no_row(make_run, tag, monkeypatch):
    draw = random.Random(1)
    wordings = [f"{a}{b}" for a in ("", "Severe ", "increased ", "dry ") for b in ("fog", "fogs", "Ice", "ice", "mud")]
    tagged = tag(
        {"cause": cause, "effect": effect, "sentence": f"{cause} {effect} {draw.randrange(3)}"}
        | {"relation": draw.choice(RELATIONS), "status": draw.choice(["asserted", "hedged", "denied"])}
        | {"confidence": draw.random(), "doc_id": str(draw.randrange(20))}
        for cause, effect in (draw.sample(wordings, 2) for _ in range(1500))
    )
    whole = make_run(tagged, partitions=1)
    monkeypatch.setattr(table, "FACTS_PER_RANGE", 7)
    split = make_run(tagged.take(draw.sample(range(1500), 1500)), partitions=5)
    assert len(list((split / "concepts").iterdir())) > 3
    for name in ("edges", "concepts"):
        assert rows(whole, name) == rows(split, name)
    assert sorted(map(str, rows(whole, "claims"))) == sorted(map(str, rows(split, "claims")))
    assert sorted((whole / "graph.ttl").read_text().split("\n")) == sorted(
        (split / "graph.ttl").read_text().split("\n")
    )


def test_graphml_is_left_out_of_a_large_graph(make_run, monkeypatch):
    monkeypatch.setattr(finishing, "MAX_GRAPHML_EDGES", 1)
    run = make_run([("rain", "causes", "mud"), ("sun", "reduces", "mud")])
    assert {path.name for path in run.iterdir() if path.is_file()} == {"graph.ttl", "manifest.json"}


def test_a_folder_name_is_taken_literally(make_run, tmp_path):
    make_run([("sun", "reduces", "mud")], folder=tmp_path / "it's a" / "cause=x" / "run1")
    run = make_run([("rain", "causes", "mud")], folder=tmp_path / "it's a" / "cause=x" / "run[1]")
    assert pq.ParquetFile(run / "edges" / "part-00000.parquet").read()["cause"].to_pylist() == ["rain"]


def test_duckdb_fetches_no_extension():
    with scratch_database(max_threads=1, memory="100MB") as database:
        settings = database.sql("SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'")
        assert settings.fetchall() == [("false",), ("false",)]
