"""Any Beam runner whose workers live elsewhere."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.runner import PipelineState, create_runner

from causemine.pipeline.errors import UsageError, describe
from causemine.pipeline.runners.waiting import cause_of, in_background, stopped, wait_for_any
from causemine.pipeline.tagging.taggers import ModelChoice
from causemine.pipeline.tagging.tasks import Pending, Task, make_lanes


class ClusterRunner:
    is_local = False

    def __init__(self, name: str, workers: int | None, flags: list[str]) -> None:
        self.name, self.flags, self._feeders = name, flags, workers or 0
        try:
            os.rmdir(self._pipeline().local_tempdir)  # noqa: PTH106 - checks the options before the run is touched
        except (ValueError, ImportError, AttributeError) as error:
            raise UsageError(describe(error).partition(": ")[2]) from None

    def prepare(self, model: ModelChoice, weight: int) -> ModelChoice:
        if model.device not in ("auto", "cpu", "cuda"):
            raise UsageError(f"unknown device {model.device!r}: use auto, cpu or cuda")
        # The driver's hardware says nothing about the workers'.
        return replace(model, feeders=self._feeders) if model.device == "cuda" else replace(model, device="cpu")

    def deal(self, shards: list[Pending]) -> Sequence[Task]:
        return make_lanes(shards)

    def prepare_building(self, candidates: int) -> None:
        """A cluster's workers are there already."""

    def run(self, transform: beam.PTransform, tick: Callable[[], None]) -> None:
        pipeline, result = self._pipeline(), None
        try:
            pipeline | transform
            result = pipeline.run()
            state = in_background(result.wait_until_finish)
            wait_for_any([state], tick)
            state.result()
        except KeyboardInterrupt:
            if result is not None:
                result.cancel()
            raise
        except Exception as error:  # each runner has errors of its own
            raise stopped(cause_of(error)) from error
        finally:
            if client := getattr(result, "client", None):  # Dask's, which Beam leaves open
                client.close()
        if result.state != PipelineState.DONE:
            raise stopped(f"{self.name} reports the state {result.state}")

    def close(self) -> None:
        """Nothing outlives a pipeline."""

    def _pipeline(self) -> beam.Pipeline:
        return beam.Pipeline(create_runner(self.name), PipelineOptions(list(self.flags)))
