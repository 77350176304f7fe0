"""A worker's loop: take a unit, tag it, commit it."""

from dataclasses import dataclass
from time import perf_counter

from causemine.pipeline.documents import ReadOptions
from causemine.pipeline.run.unit_files import write_unit
from causemine.pipeline.run.units import UnitName
from causemine.pipeline.tagging.rows import tag_records
from causemine.pipeline.tagging.taggers import Tagger
from causemine.pipeline.tagging.tasks import Task


@dataclass(frozen=True)
class Work:
    """What all the tasks of a job share."""

    units_folder: str
    reading: ReadOptions
    keep_text: bool
    uses_urls: bool = False  # for the run or for an input

    def do(self, task: Task, tag: Tagger) -> None:
        started = perf_counter()
        for shard, cut in task.cuts(self.reading):
            reading = perf_counter() - started
            unit = tag_records(cut.records, tag, kept_fields=self.reading.keep_fields, keep_text=self.keep_text)
            unit.seconds["read"] += reading
            name = UnitName(shard, cut.number, cut.input_bytes, len(unit.claims), cut.joined, cut.last)
            write_unit(f"{self.units_folder}/{name}", unit)
            started = perf_counter()
