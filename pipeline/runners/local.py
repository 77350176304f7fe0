"""Running on this machine: in worker processes, or in the driver where the work would not repay their start."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import TYPE_CHECKING

from causemine.extractor.cores import usable_cores
from causemine.pipeline.runners.pool import Pool
from causemine.pipeline.runners.waiting import cause_of, in_background, silenced, stopped, wait_for_any
from causemine.pipeline.tagging.taggers import ModelChoice

if TYPE_CHECKING:
    import apache_beam as beam

    from causemine.pipeline.tagging.tasks import Pending, Task

CHARACTERS_PER_WORKER = 250_000
CANDIDATES_PER_WORKER = 2_000
CANDIDATES_TO_START = 50_000
LONGEST_TEMPORARY_PATH = 60  # a socket's path holds about 100 bytes


class LocalRunner:
    name = "FnApiRunner"
    is_local = True

    def __init__(self, workers: int | None, flags: list[str]) -> None:
        self.flags, self._cores = flags, workers or usable_cores()
        self._most = self._cores if os.name == "posix" else 1
        self._workers = 0  # none: the driver does the work
        self._pool: Pool | None = None
        parent = None if len(os.fsencode(gettempdir())) <= LONGEST_TEMPORARY_PATH else "/tmp"
        self._scratch = TemporaryDirectory(prefix="causemine-", dir=parent, ignore_cleanup_errors=True)

    def prepare(self, model: ModelChoice, weight: int) -> ModelChoice:
        """Starts the workers now, so that they load Beam and the model while the driver plans."""
        from causemine.extractor import resolve_device

        model, useful = replace(model, device=resolve_device(model.device)), weight // CHARACTERS_PER_WORKER
        if useful < 2 or os.name != "posix":
            return replace(model, threads=self._cores)
        self._workers = min(self._most, useful)
        if model.device == "cuda":
            import torch

            processes, self._workers = self._workers, min(torch.cuda.device_count(), self._workers)
            model = replace(model, feeders=max(processes // self._workers - 1, 1))
        self._pool = Pool(self._scratch.name, model)
        return model

    def deal(self, shards: list["Pending"]) -> Sequence["Task"]:
        from causemine.pipeline.tagging.tasks import Sweep

        board = Path(self._scratch.name, "board")
        board.mkdir()
        return [Sweep(sorted(shards, key=lambda shard: -shard.weight), str(board))] * max(self._workers, 1)

    def prepare_building(self, candidates: int) -> None:
        self._workers = min(self._most, candidates // CANDIDATES_PER_WORKER)
        if self._workers < 2 or not (self._pool or candidates >= CANDIDATES_TO_START):
            self._workers = 0
        elif not self._pool:
            self._pool = Pool(self._scratch.name, None)

    def run(self, transform: "beam.PTransform", tick: Callable[[], None]) -> None:
        from causemine.pipeline.runners.fn_api import LocalJob

        job = LocalJob(self._pool, self._workers, self._scratch.name)
        with silenced("apache_beam"):
            ended = in_background(lambda: job.run(transform, self.flags))
            failures = [self._pool.failure] if self._pool and self._workers else []
            try:
                wait_for_any([ended, *failures], tick)
                if not ended.done() or ended.exception():
                    # A worker's own report says more than the broken connection that Beam sees.
                    self.close()
                    cause = failures[0].result() if failures else ""
                    raise stopped(cause or cause_of(ended.exception() or RuntimeError()))
            except BaseException:
                self.close()
                job.abandon()
                raise

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._scratch.cleanup()  # without its board, a sweep in the driver's own thread ends too
