import apache_beam as beam
import pyoxigraph
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from causemine.pipeline import CountEdges, ExtractClaims, MakeTriples, PipelineError, ReadDocuments, ReadOptions, mine


def test_the_transforms_give_the_rows_that_mine_does(tmp_path, write_corpus, tables):
    corpus, reading = [write_corpus(), write_corpus("more.jsonl.gz", seed=1)], ReadOptions(keep_fields=("year",))
    mine(corpus, tmp_path / "run", reading=reading)
    run = tables(tmp_path / "run")
    for table, column in (("claims", "edge_id"), ("edges", "strength")):
        for row in run[table]:
            del row[column]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        claims = pipeline | ReadDocuments(corpus, reading) | ExtractClaims()
        assert_that(claims, equal_to(run["claims"]), label="claims")
        assert_that(claims | CountEdges(3), equal_to(run["edges"]), label="edges")
        triples = [f"{quad.triple} ." for quad in pyoxigraph.parse(path=tmp_path / "run" / "graph.ttl")]
        assert_that(claims | MakeTriples(3), equal_to(triples), label="triples")


def test_bare_texts_count_as_documents():
    texts = [
        "Smoking causes lung cancer.",
        "Smoking causes lung cancer. It is blue.",
        (7, "Smoking causes lung cancer."),
    ]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        edges = pipeline | beam.Create(texts) | ExtractClaims() | CountEdges()
        counts = edges | beam.Map(lambda edge: (edge["cause"], edge["documents"], edge["sentences"]))
        assert_that(counts, equal_to([("smoking", 3, 1)]))


def test_nothing_is_dropped_silently(tmp_path, caplog):
    (tmp_path / "dirty.jsonl").write_text('{"text": "It is blue."}\n{broken\n')
    with beam.Pipeline(FnApiRunner()) as pipeline:
        pipeline | ReadDocuments(tmp_path / "dirty.jsonl")
    assert "at 2: 'invalid JSON" in caplog.text
    (tmp_path / "cut.jsonl.gz").write_bytes(b"\x1f\x8b")
    with pytest.raises(Exception, match="truncated"), beam.Pipeline(FnApiRunner()) as pipeline:
        pipeline | ReadDocuments(tmp_path / "cut.jsonl.gz")


def test_dicts_are_documents_also_where_their_ids_repeat(caplog):
    rows = [{"ID": 0, "Body": f"{cause} causes floods.", "year": 2020} for cause in ("Rain", "Snow")]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        reading = ReadOptions(keep_fields=("year",))
        claims = pipeline | beam.Create([*rows, {"ID": 1, "Body": None}]) | ExtractClaims(reading=reading)
        assert_that(claims | beam.Map(lambda row: (row["doc_id"], row["meta_year"])), equal_to([("0", "2020")] * 2))
        ids = claims | "Ids" >> beam.Map(lambda row: row["claim_id"]) | beam.Distinct()
        assert_that(ids | beam.combiners.Count.Globally(), equal_to([2]), label="ids")
    assert "holds no text" in caplog.text


@pytest.mark.parametrize("transform", [ExtractClaims, MakeTriples])
def test_an_alias_file_is_found_as_mine_finds_it(transform, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(PipelineError, match=r"alias file .* does not exist"):
        transform(aliases="~/names.csv")
    (tmp_path / "names.csv").write_text("flu,influenza\n")
    assert transform(aliases="~/names.csv")._options.aliases.concepts["flu"] == "influenza"
