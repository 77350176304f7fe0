"""Keeping a GPU busy. CPU processes read, split, tokenise, gate and commit; the worker only runs the device."""

import multiprocessing
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

import cloudpickle  # a user's reader may be a lambda

from causemine.pipeline import storage
from causemine.pipeline.errors import WorkerError, describe
from causemine.pipeline.tagging.taggers import Found, ModelChoice, flatten
from causemine.pipeline.tagging.tasks import Task
from causemine.pipeline.tagging.work import Work

if TYPE_CHECKING:
    from causemine.extractor import Extractor


def feed(work: Work, task: Task, model: ModelChoice, flags: Sequence[str] = ()) -> None:
    """Do a task with `model.feeders` processes. They need Beam's `flags` only to open URLs."""
    # This process has threads and perhaps a CUDA context, so it must not fork.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "causemine.extractor.runtime.prepare"])
    feeders, connections, device = [], [], threading.Lock()
    with ThreadPoolExecutor(model.feeders) as threads:
        try:
            for part in task.split(model.feeders):
                ours, theirs = context.Pipe()
                feeders.append(
                    context.Process(target=_prepare, args=(theirs, cloudpickle.dumps((work, part, model, flags))))
                )
                feeders[-1].start()
                theirs.close()
                connections.append(ours)
            extractor = model.extractor()
            for served in as_completed(threads.submit(_serve, ours, extractor, device) for ours in connections):
                served.result()
        finally:
            for feeder in feeders:
                feeder.kill()
                feeder.join()


def _serve(feeder: Connection, extractor: "Extractor", device: threading.Lock) -> None:
    """One thread for each feeder, so that sending and receiving overlap the device's work."""
    with feeder:
        try:
            while (message := feeder.recv()) is not None:
                if isinstance(message, str):
                    raise WorkerError(message)
                with device:
                    candidates = extractor.candidates(message)
                feeder.send(flatten(candidates))
        except (EOFError, ConnectionError):
            raise WorkerError("a process that feeds the GPU died, perhaps for lack of memory") from None


def _prepare(worker: Connection, job: bytes) -> None:
    from causemine.extractor import Preparer

    def tag(sentences: Sequence[str]) -> list[Found]:
        worker.send(preparer.prepare(sentences))
        return worker.recv()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        work, task, model, flags = cloudpickle.loads(job)
        if work.uses_urls:
            storage.use_options(flags)
        preparer = Preparer(model.open(), gate=model.gate)
        work.do(task, tag)
        worker.send(None)
    except (EOFError, ConnectionError):  # the worker is gone, and so this process ends too
        return
    except Exception as error:
        worker.send(describe(error))
