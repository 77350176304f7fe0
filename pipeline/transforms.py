"""PTransforms for pipelines of your own. They keep no run folder, so they neither resume nor write anything.

pipeline | ReadDocuments("corpus/") | ExtractClaims() | CountEdges()
"""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import apache_beam as beam
import pyarrow as pa

from causemine.extractor import open_model, resolve_device
from causemine.graph.concepts.aliases import Aliases, parse_aliases
from causemine.graph.counting import count_edges, partition_of
from causemine.graph.finishing import graph_triples
from causemine.graph.iris import DEFAULT_BASE_IRI
from causemine.graph.naming import name_claims
from causemine.graph.options import BuildOptions
from causemine.graph.schema import NAMED
from causemine.pipeline.documents import Document, ReadOptions, Reject
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.inputs import InputFile, as_patterns, find_inputs
from causemine.pipeline.readers import read_documents
from causemine.pipeline.readers.fields import to_document
from causemine.pipeline.readers.reading import finished
from causemine.pipeline.run.planning import SMALLEST_UNIT
from causemine.pipeline.run.settings import read_alias_file
from causemine.pipeline.storage import PathLike
from causemine.pipeline.tables.joining import NOT_ENGLISH
from causemine.pipeline.tagging.cutting import RECORD_WEIGHT
from causemine.pipeline.tagging.rows import Row, tag_records
from causemine.pipeline.tagging.taggers import ModelChoice

OnReject = Callable[[str, Reject], None]
CLAIMS_AT_ONCE = 20_000
_NO_POSITION = -1


def log_reject(source: str, reject: Reject) -> None:
    """Logs a bad record. A file that breaks off fails the pipeline, since there is no exit status to tell of it."""
    if reject.damages_file:
        raise PipelineError(f"{source}: {reject.reason}")
    logging.getLogger("causemine").warning("not mined: %r at %d: %r", source, reject.position, reject.reason)


class ReadDocuments(beam.PTransform):
    """Files, folders, globs or URLs in; (source, Document) out. A long document comes in pieces."""

    def __init__(
        self,
        inputs: PathLike | Iterable[PathLike],
        reading: ReadOptions | None = None,
        *,
        on_reject: OnReject = log_reject,
    ) -> None:
        super().__init__()
        self._inputs = as_patterns(inputs)
        self._reading, self._on_reject = reading, on_reject

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection:
        files = pipeline | beam.Create(find_inputs(self._inputs).files)
        return files | "Read" >> beam.FlatMap(_read, self._reading, self._on_reject)


class ExtractClaims(beam.PTransform):
    """Texts, dicts, (id, text) or (source, Document) in; dicts with the columns of claims/ out, less `edge_id`.

    A dict's fields are found by their usual names, or as `reading` gives them.
    """

    def __init__(
        self,
        model: PathLike = "default",
        *,
        device: str = "cpu",
        gate: bool = True,
        min_confidence: float | None = None,
        aliases: PathLike | None = None,
        reading: ReadOptions | None = None,
        on_reject: OnReject = log_reject,
    ) -> None:
        super().__init__()
        opened = open_model(os.fspath(model))
        device = device if device == "cuda" else resolve_device(device)  # the GPU need not be on this machine
        self._model, self._on_reject = ModelChoice(opened.name, opened.hash, device, gate), on_reject
        threshold = opened.min_confidence if min_confidence is None else min_confidence
        self._options, self._reading = BuildOptions(threshold, _load_aliases(aliases)), reading or ReadOptions()

    def expand(self, texts: beam.PCollection) -> beam.PCollection:
        return (
            texts
            | "Identify" >> beam.FlatMap(_identify, self._reading, self._on_reject)
            | "Batch" >> beam.BatchElements(SMALLEST_UNIT, SMALLEST_UNIT, element_size_fn=_size, record_metrics=False)
            | "Tag" >> beam.FlatMap(_tag, self._model, self._options, self._on_reject)
        )


class CountEdges(beam.PTransform):
    """The claims of ExtractClaims in; dicts with the columns of edges/ out, less `strength`.

    A partition is counted in memory, so give one for every 250,000 claims.
    """

    def __init__(self, partitions: int = 16) -> None:
        super().__init__()
        if partitions < 1:
            raise PipelineError(f"partitions is {partitions}: give 1 or more")
        self._partitions = partitions

    def expand(self, claims: beam.PCollection) -> beam.PCollection:
        return self._counted(claims) | "Rows" >> beam.FlatMapTuple(lambda claims, edges: edges.to_pylist())

    def _counted(self, claims: beam.PCollection) -> beam.PCollection:
        return (
            claims
            | "Batch" >> beam.BatchElements(CLAIMS_AT_ONCE, CLAIMS_AT_ONCE, record_metrics=False)
            | "Key" >> beam.FlatMap(_by_partition, self._partitions)
            | "Partition" >> beam.GroupByKey()
            | "Count" >> beam.MapTuple(lambda partition, tables: count_edges(pa.concat_tables(tables)))
        )


class MakeTriples(CountEdges):
    """The claims of ExtractClaims in; the triples of graph.ttl out, as lines of N-Triples.

    Broader links and strengths need the whole graph, so one worker makes all the triples.
    """

    def __init__(
        self, partitions: int = 16, *, base_iri: str = DEFAULT_BASE_IRI, aliases: PathLike | None = None
    ) -> None:
        super().__init__(partitions)
        self._options = BuildOptions(aliases=_load_aliases(aliases), base_iri=base_iri)

    def expand(self, claims: beam.PCollection) -> beam.PCollection:
        return (
            self._counted(claims)
            | "OneKey" >> beam.WithKeys(0)
            | "Gather" >> beam.GroupByKey()
            | "DropKey" >> beam.Values()
            | "Triples" >> beam.FlatMap(graph_triples, self._options)
        )


def _load_aliases(path: PathLike | None) -> Aliases:
    return parse_aliases(read_alias_file(path), os.fspath(path)) if path else Aliases()


def _read(file: InputFile, reading: ReadOptions | None, on_reject: OnReject) -> Iterator[tuple[str, Any]]:
    for item in read_documents(file.path, reading):
        if isinstance(item, Reject):
            on_reject(file.source, item)
        else:
            yield file.source, item


def _identify(element: Any, reading: ReadOptions, on_reject: OnReject) -> Iterator[tuple[str, Any]]:
    """Edges count documents by their position, so one from no file gets a hash of its id and its text."""
    name, text = element if isinstance(element, tuple) and len(element) == 2 else (None, element)
    if isinstance(text, Document):
        yield str(name or ""), text
        return
    if isinstance(element, Mapping):
        record = to_document(_NO_POSITION, element, reading)
    elif isinstance(text, str):
        record = Document(_NO_POSITION, str(_NO_POSITION if name is None else name), text)
    else:
        raise PipelineError(f"ExtractClaims got {element!r:.60}: give texts, dicts, (id, text) or (source, Document)")
    if isinstance(record := finished(record, reading), Reject):
        on_reject(f"{element!r:.60}", record)
        return
    digest = blake2b(f"{record.doc_id}\0{record.text}".encode(), digest_size=7).hexdigest()
    doc_id = digest if record.doc_id == str(_NO_POSITION) else record.doc_id
    yield "", replace(record, position=int(digest, 16), doc_id=doc_id)


def _size(record: tuple[str, Document]) -> int:
    return len(record[1].text) + RECORD_WEIGHT


def _tag(records: Sequence[Any], model: ModelChoice, options: BuildOptions, on_reject: OnReject) -> Iterator[Row]:
    kept_fields = sorted({name for _, document in records for name in document.meta})
    unit = tag_records(records, model.tag, kept_fields=kept_fields)
    for piece in unit.pieces.select(["source", "position", "english"]).to_pylist():
        if not piece["english"]:
            on_reject(piece["source"], Reject(piece["position"], NOT_ENGLISH))
    for reject in unit.rejects.to_pylist():
        on_reject(reject["source"], Reject(reject["position"], reject["reason"]))
    yield from name_claims(unit.claims, options).to_pylist()


def _by_partition(claims: Sequence[Row], partitions: int) -> Iterator[tuple[int, Any]]:
    table = pa.Table.from_pylist(list(claims), NAMED)
    keys = partition_of(table, partitions)
    return ((key, table.filter(pa.array(keys == key))) for key in sorted(set(keys.tolist())))
