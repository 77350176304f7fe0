"""The two Beam pipelines behind `mine` and `build`.

Each is one straight line whose DoFns write their own files, and may be retried. Dask runs nothing else correctly.
"""

import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import apache_beam as beam

from causemine.pipeline import storage
from causemine.pipeline.errors import WorkerError, describe
from causemine.pipeline.tagging.taggers import ModelChoice
from causemine.pipeline.tagging.tasks import Task
from causemine.pipeline.tagging.work import Work

if TYPE_CHECKING:
    from causemine.pipeline.tables.staging import Staging
    from causemine.pipeline.tables.stretches import Stretch


class TagUnits(beam.PTransform):
    """Read, split and tag the tasks' work units, and commit each to the run folder."""

    def __init__(self, tasks: Sequence[Task], work: Work, model: ModelChoice, flags: Sequence[str]) -> None:
        super().__init__()
        self._tasks, self._tag = tasks, _TagFn(flags if work.uses_urls else None, work, model)

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection:
        return pipeline | beam.Create(self._tasks) | "Tag" >> beam.ParDo(self._tag)


class BuildTables(beam.PTransform):
    """Name the committed claims, partition them by their pair of concepts, and count each partition into edges."""

    def __init__(self, stretches: Sequence["Stretch"], staging: "Staging", flags: Sequence[str]) -> None:
        super().__init__()
        needed = flags if storage.is_url(staging.folder) else None
        self._stretches, self._name, self._count = stretches, _NameFn(needed, staging), _CountFn(needed, staging)

    def expand(self, pipeline: beam.Pipeline) -> beam.PCollection:
        return (
            pipeline
            | beam.Create(self._stretches)
            | "Name" >> beam.ParDo(self._name).with_output_types(tuple[int, str])
            | "Partition" >> beam.GroupByKey()
            | "Count" >> beam.ParDo(self._count)
        )


class _StageFn(beam.DoFn):
    """It gets Beam's flags only if it has URLs to open."""

    def __init__(self, flags: Sequence[str] | None, *settings: Any) -> None:
        super().__init__()
        self.flags, self.settings = flags, settings

    def setup(self) -> None:
        if self.flags is not None:
            storage.use_options(self.flags)  # Dask does not pass them to its workers

    def process(self, element: Any) -> Iterator[Any]:
        try:
            yield from self.work(element, *self.settings)
        except Exception as error:  # one class, so that the driver finds the cause in any runner's report
            raise WorkerError(describe(error)) from error

    def work(self, *arguments: Any, **options: Any) -> Iterable[Any]:
        raise NotImplementedError


class _TagFn(_StageFn):
    def work(self, task: Task, work: Work, model: ModelChoice) -> Iterable[None]:
        if model.feeders and not multiprocessing.current_process().daemon:  # a daemon may have no children
            from causemine.pipeline.tagging.feeding import feed

            feed(work, task, model, self.flags or ())
        else:
            work.do(task, model.tag)
        return ()


class _NameFn(_StageFn):
    def work(self, stretch: "Stretch", staging: "Staging") -> Iterable[tuple[int, str]]:
        from causemine.pipeline.tables.naming import name_stretch

        return name_stretch(stretch, staging)


class _CountFn(_StageFn):
    def work(self, partition: tuple[int, Iterable[str]], staging: "Staging") -> Iterable[None]:
        staging.count_partition(*partition)
        return ()
