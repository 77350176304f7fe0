import networkx as nx
import pyarrow.parquet as pq


def test_the_graph_is_exactly_the_rows_of_edges(make_run):
    claims = [("salt", "causes", "rust"), ("salt", "reduces", "rust"), ('R&D <b>"x"\x01y', "affects", "salt")]
    run = make_run([*claims, ("sun", "causes", "rust", "denied")])
    graph = nx.read_graphml(run / "graph.graphml")
    assert isinstance(graph, nx.MultiDiGraph)
    found = {key: data | {"cause": u, "effect": v} for u, v, key, data in graph.edges(keys=True, data=True)}
    edges = pq.read_table(run / "edges").to_pylist()
    assert found == {row["edge_id"]: {k: v for k, v in row.items() if v is not None} for row in edges}
    assert sorted(label for _, label in graph.nodes(data="label")) == ['R&D <b>"x"\ufffdy', "rust", "salt"]


def test_an_empty_graph_opens(make_run):
    assert len(nx.read_graphml(make_run([]) / "graph.graphml")) == 0
