"""A stretch of units becomes rows of documents/ and rejects/, and named claims sorted into partitions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter

import pyarrow as pa
import pyarrow.compute as pc

from causemine.graph.counting import partition_of
from causemine.graph.naming import name_claims
from causemine.graph.schema import META_PREFIX, REJECTS, TAGGED
from causemine.pipeline.run.unit_files import PARTS, Unit, read_unit, with_fields, write_unit
from causemine.pipeline.run.units import UnitName
from causemine.pipeline.tables.joining import Place, Row, join_pieces, shared_acronyms, with_acronyms
from causemine.pipeline.tables.report import Report
from causemine.pipeline.tables.staging import Staging
from causemine.pipeline.tables.stretches import Stretch

HELD_BYTES = 64 * 2**20  # of claims, or of documents, before they are written


def name_stretch(stretch: Stretch, staging: Staging) -> list[tuple[int, str]]:
    """The files of named claims that it wrote, each with its partition."""
    return _Stretch(stretch, staging).run()


class _Stretch:
    def __init__(self, stretch: Stretch, staging: Staging) -> None:
        self.stretch, self.staging, self.report = stretch, staging, Report()
        self.tagged = with_fields(TAGGED, staging.kept_fields)
        self.claims: list[pa.Table] = []
        self.documents: list[Row] = []
        self.rejects: list[Row] = []
        self.held, self.flushes = 0, 0
        self.written: list[tuple[int, str]] = []

    def run(self) -> list[tuple[int, str]]:
        started = perf_counter()
        for chain in self.stretch.chains:
            claims: Counter[Place] = Counter()
            for document, rejects in join_pieces(self._pieces(chain, claims), claims):
                self._reject(rejects)
                if document:
                    self._keep(document)
                else:
                    self.report.not_english[rejects[0]["source"]] += 1
                self._flush_if_full()
        self._flush()
        self.report.seconds.update(name=perf_counter() - started)  # type: ignore[call-overload]
        self.report.save(f"{self.staging.folder}/reports/{self.stretch.number:05d}.json")
        return self.written

    def _pieces(self, chain: list[UnitName], claims: Counter[Place]) -> Iterator[Row]:
        """A unit's claims are counted before its pieces are given, so a document's count is whole by its end."""
        first = self._read(chain[0])
        shared = shared_acronyms([first.pieces] if len(chain) == 1 else (self._read(name).pieces for name in chain))
        for name in chain:
            unit = self._read(name) if name.joined else first
            named = name_claims(_conform(with_acronyms(unit.claims, shared), self.tagged), self.staging.options)
            claims.update(zip(named["source"].to_pylist(), named["position"].to_pylist(), strict=True))
            self.claims.append(named)
            self.held += named.nbytes
            self.report.seconds.update(unit.seconds)  # type: ignore[arg-type]
            self._reject(unit.rejects.to_pylist())
            self._flush_if_full()
            yield from unit.pieces.drop_columns("acronyms").to_pylist()

    def _read(self, name: UnitName) -> Unit:
        path = f"{self.staging.units_folder}/{name}"
        unit, sources = read_unit(path), pa.array(self.stretch.sources[name.shard])
        live = {part: (table := getattr(unit, part)).filter(pc.is_in(table["source"], sources)) for part in PARTS}
        if any(len(live[part]) < len(getattr(unit, part)) for part in PARTS):
            unit = replace(unit, **live)
            write_unit(path, unit)  # a pruned file's text must not linger in the run
        return unit

    def _keep(self, document: Row) -> None:
        self.documents.append(document)
        self.held += 500 + len(document["text"] or "")
        self.report.documents[document["source"]] += 1
        self.report.sentences[document["source"]] += document["sentences"]
        for field in self.staging.kept_fields:
            self.report.filled[field] += document.get(META_PREFIX + field) is not None

    def _reject(self, rejects: list[Row]) -> None:
        for reject in rejects:
            source, reason = reject["source"], reject["reason"]
            self.rejects.append(reject)
            self.held += 500
            self.report.rejects[source] += 1
            self.report.first_reason.setdefault(source, reason)
            if reject.get("damages_file"):
                self.report.damage[source] = reason

    def _flush_if_full(self) -> None:
        if self.held >= HELD_BYTES:
            self._flush()

    def _flush(self) -> None:
        part = f"part-{self.stretch.number:05d}-{self.flushes:04d}"
        first = self.stretch.number == self.flushes == 0  # a table with no rows has a file too
        if self.documents or first:
            documents = pa.Table.from_pylist(self.documents, self.staging.documents_schema)
            self.staging.write(f"documents/{part}", documents)
            self.staging.write(f"ids/{part}", documents.select(["source", "doc_id"]))
        if self.rejects or first:
            self.rejects.sort(key=lambda reject: (reject["source"], reject["position"]))
            self.staging.write(f"rejects/{part}", pa.Table.from_pylist(self.rejects, REJECTS))
        claims = pa.concat_tables(self.claims or [name_claims(self.tagged.empty_table(), self.staging.options)])
        partitions = partition_of(claims, self.staging.partitions)
        for partition in sorted({*partitions.tolist(), *([0] if first else [])}):
            name = f"named/{partition:05d}-{part}"
            self.staging.hand_over(name, claims.filter(pa.array(partitions == partition)))
            self.written.append((partition, name))
        self.claims, self.documents, self.rejects, self.held = [], [], [], 0
        self.flushes += 1


def _conform(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Inputs that were added at different times may have kept different fields."""
    columns = [table[f.name] if f.name in table.column_names else pa.nulls(len(table), f.type) for f in schema]
    return pa.table(columns, schema=schema)
