import csv
from xml.etree import ElementTree

import networkx
import pyarrow.parquet as pq
import pyoxigraph
import pytest
import rdflib

from causemine.graph import CausalGraph, GraphError
from causemine.graph.exports import files

AWKWARD = ['=HYPERLINK("x")', "<script>&amp;]]>", "bell\x07 \\ it's", "@sum;=1+1", 'naïve 🔥, "so"']


@pytest.fixture(scope="module")
def graph(make_run):
    claims = [
        *[("drought", "causes", "famine")] * 3,
        ("drought", "reduces", "famine"),
        ("severe drought", "causes", "fire", {"meta_year": "2020"}),
        ("fire", "causes", "smoke"),
        *((text, "causes", "drought", {"title": f"{text}\n\x00"}) for text in AWKWARD),
    ]
    return CausalGraph(make_run(claims))


@pytest.fixture(scope="module")
def edges(graph):
    return {(row["cause"], row["effect"], row["relation"]) for row in pq.read_table(graph.folder / "edges").to_pylist()}


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph:DeprecationWarning")
@pytest.mark.parametrize("ending", ["ttl", "nt", "jsonld"])
def test_rdf_is_the_runs_own_in_both_libraries(graph, tmp_path, ending):
    graph.export(path := tmp_path / f"graph.{ending}")
    assert set(pyoxigraph.parse(path=path)) == set(pyoxigraph.parse(path=graph.folder / "graph.ttl"))
    assert set(rdflib.Graph().parse(path)) == set(graph.to_rdflib())


@pytest.mark.parametrize(("ending", "read"), [("graphml", networkx.read_graphml), ("GEXF", networkx.read_gexf)])
def test_xml_has_every_edge(graph, edges, tmp_path, ending, read):
    path = tmp_path / f"graph.{ending}"
    assert graph.export(path) == len(edges)
    found = read(path)
    assert set(found.edges(data="relation")) == {(a.replace("\x07", "\ufffd"), b, relation) for a, b, relation in edges}
    assert max(sentences for *_, sentences in found.edges(data="sentences")) == 3


def test_csv_holds_no_formula(graph, edges, tmp_path):
    graph.export(tmp_path / "graph.csv")
    graph.export(tmp_path / "graph.neo4j")
    rows = read_csv(tmp_path / "graph.csv")
    assert (len(rows), rows[0]["cause"], rows[0]["sentences"]) == (len(edges), "drought", "3")
    cells = [cell for path in tmp_path.rglob("*.csv") for row in read_csv(path) for cell in row.values()]
    assert '\'=HYPERLINK("x")' in cells
    assert 'naïve 🔥, "so"' in cells
    assert not [
        cell for cell in cells if "\x07" in cell or any(part.startswith(tuple("=+-@")) for part in cell.split(";"))
    ]


def test_neo4j_relationships_join_its_nodes(graph, edges, tmp_path):
    graph.export(tmp_path / "graph.neo4j")
    names = {row["iri:ID"]: row["name"] for row in read_csv(tmp_path / "graph.neo4j/nodes.csv")}
    links = read_csv(tmp_path / "graph.neo4j/relationships.csv")
    found = {(names[row[":START_ID"]], row[":TYPE"], names[row[":END_ID"]]) for row in links}
    assert len(found) == len(edges) + 1
    assert {("drought", "REDUCES", "famine"), ("severe drought", "BROADER", "drought")} < found


def test_svg_draws_the_neighbourhood_as_text(graph, tmp_path):
    path = tmp_path / "drought.svg"
    assert graph.export(path, concept="droughts") == len(AWKWARD) + 3
    drawing = ElementTree.parse(path)
    assert {element.tag.partition("}")[2] for element in drawing.iter()} == {
        "svg",
        "title",
        "rect",
        "text",
        "tspan",
        "path",
        "g",
    }
    texts = {element.text for element in drawing.iter()}
    assert {"famine", "fire (from severe drought)"} <= texts
    assert "smoke" not in texts
    assert any(text and "<script>" in text for text in texts)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"min_score": 0.6}, {("drought", "famine")}),
        ({"concept": "fire"}, {("severe drought", "fire"), ("fire", "smoke")}),
        ({"concept": ["smoke", "famine"], "relation": "causes"}, {("drought", "famine"), ("fire", "smoke")}),
        ({"concept": "drought", "where": "year = 2020"}, {("severe drought", "fire")}),
        ({"concept": "drought", "where": "year = 2020", "narrower": False}, set()),
    ],
)
def test_a_filtered_export_is_a_graph_of_its_own(graph, tmp_path, filters, expected):
    graph.export(tmp_path / "part.graphml", **filters)
    part = networkx.read_graphml(tmp_path / "part.graphml")
    assert set(part.edges()) == expected
    assert dict(part.nodes(data="in_degree")) == dict(part.in_degree)
    graph.export(tmp_path / "part.ttl", **filters)
    triples = rdflib.Graph().parse(tmp_path / "part.ttl")
    named = {node for triple in triples for node in triple if node.startswith("urn:causemine:concept/")}
    assert len(named) == len(part) == len({concept for edge in expected for concept in edge})


def test_nothing_is_overwritten_unasked_or_by_half(graph, tmp_path, monkeypatch):
    (path := tmp_path / "graph.csv").write_text("mine")
    with pytest.raises(GraphError, match="--overwrite"):
        graph.export(path)

    def fill_the_disk(tables, part, draft):
        draft.write_text("half")
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files, "write_csv", fill_the_disk)
        with pytest.raises(OSError, match="No space"):
            graph.export(path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert graph.export(path, overwrite=True) == len(read_csv(path))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("graph.xlsx", "one of .ttl"),
        ("no/graph.csv", "does not exist"),
        ("graph.svg", "--concept"),
        ("graph.ttl", "part of the run"),
        ("edges/a.csv", "part of the run"),
    ],
)
def test_bad_targets_are_refused(graph, name, message):
    with pytest.raises(GraphError, match=message):
        graph.export(graph.folder / name, overwrite=True)
