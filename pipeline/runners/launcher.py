"""The process that local workers are forked from, and the workers themselves.

Beam's own way starts a shell and a new interpreter for each worker and each pipeline, and leaves them running when
the driver is killed.
"""

import gc
import logging
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn

from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.runners.waiting import cause_of
from causemine.pipeline.tagging.taggers import GPU_VARIABLE, ModelChoice


def serve() -> NoReturn:
    report, scratch, model = pickle.load(sys.stdin.buffer)
    workers: list[BaseProcess] = []
    try:
        _preload(model)
        _supervise(report, workers)
    except EOFError:  # the driver is done, or dead
        pass
    except BaseException as error:
        _tell(report, cause_of(error))
    for worker in workers:
        worker.kill()
    for worker in workers:
        worker.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _preload(model: ModelChoice | None) -> None:
    gc.disable()
    load_beam()
    logging.getLogger("apache_beam").setLevel(logging.CRITICAL)
    import apache_beam.runners.worker.sdk_worker  # noqa: F401

    import causemine.pipeline.stages  # noqa: F401

    if model and model.device == "cpu":  # CUDA does not survive a fork
        model.extractor()
    gc.freeze()  # the collector would otherwise touch, and so copy, every shared page
    gc.enable()


def _supervise(report: int, workers: list[BaseProcess]) -> None:
    context, requests = multiprocessing.get_context("fork"), sys.stdin.buffer
    while True:
        # The first request may lie in the stream's buffer already, where waiting would not find it.
        ready = wait([requests.fileno(), *(w.sentinel for w in workers)]) if workers else [requests.fileno()]
        for worker in [worker for worker in workers if worker.sentinel in ready]:
            worker.join()
            workers.remove(worker)
            if status := worker.exitcode:
                return _tell(report, _death(status))
        if requests.fileno() in ready:
            address, worker_ids = pickle.load(requests)
            for number, worker_id in enumerate(worker_ids):
                workers.append(context.Process(target=_work, args=(report, address, worker_id, number)))
                workers[-1].start()
            import causemine.pipeline.tables.naming  # noqa: F401 - for the next pipeline's workers


def _work(report: int, address: str, worker_id: str, number: int) -> NoReturn:
    from apache_beam.runners.portability.fn_api_runner.worker_handlers import FNAPI_RUNNER_CAPABILITIES
    from apache_beam.runners.worker.sdk_worker import SdkHarness

    def fail(error: BaseException) -> NoReturn:
        _tell(report, cause_of(error))
        os._exit(1)

    class Harness(SdkHarness):
        def _execute(self, task: Callable[[], Any], request: Any) -> None:
            """Beam would print a traceback, and tell the driver only after all the other workers are done."""

            def reporting() -> Any:
                try:
                    return task()
                except BaseException as error:
                    fail(error)

            super()._execute(reporting, request)

    os.environ[GPU_VARIABLE] = str(number)
    threading.excepthook = lambda crash: fail(crash.exc_value or RuntimeError())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        Harness(address, worker_id=worker_id, runner_capabilities=FNAPI_RUNNER_CAPABILITIES).run()
    except BaseException as error:
        fail(error)
    os._exit(0)


def _end_with_parent() -> NoReturn:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "a worker was killed, perhaps for lack of memory (try fewer --workers)"
    return f"a worker died of {signal.Signals(-status).name}" if status < 0 else f"a worker ended with status {status}"


def _tell(report: int, cause: str) -> None:
    with suppress(BrokenPipeError):  # the driver has heard a cause already, or is dead
        os.write(report, f"{cause}\n".encode(errors="replace"))
