"""The folder in which new tables are put together, while the old ones still stand."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from causemine.graph.counting import count_edges
from causemine.graph.finishing import COUNTS_FOLDER
from causemine.graph.options import BuildOptions
from causemine.graph.schema import DOCUMENTS, write_table
from causemine.pipeline import storage
from causemine.pipeline.run.unit_files import with_fields


@dataclass(frozen=True)
class Staging:
    folder: str
    units_folder: str
    options: BuildOptions
    kept_fields: list[str]
    keep_text: bool
    partitions: int

    @property
    def documents_schema(self) -> pa.Schema:
        schema = with_fields(DOCUMENTS, self.kept_fields)
        return schema.append(pa.field("text", pa.string())) if self.keep_text else schema

    def write(self, name: str, table: pa.Table) -> None:
        file = pa.BufferOutputStream()
        write_table(table, file)
        storage.write(f"{self.folder}/{name}.parquet", memoryview(file.getvalue()), durable=False)

    def hand_over(self, name: str, claims: pa.Table) -> None:
        """Only the name crosses Beam's shuffle, which a local run keeps in the driver's memory."""
        file = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(file, claims.schema, options=options) as stream:
            stream.write_table(claims.combine_chunks())
        storage.write(f"{self.folder}/{name}.arrows", memoryview(file.getvalue()), durable=False)

    def count_partition(self, partition: int, names: Iterable[str]) -> None:
        files = (storage.read(f"{self.folder}/{name}.arrows") for name in sorted(set(names)))
        claims, edges = count_edges(pa.concat_tables(pa.ipc.open_stream(file).read_all() for file in files))
        self.write(f"claims/part-{partition:05d}", claims)
        self.write(f"{COUNTS_FOLDER}/part-{partition:05d}", edges)
