"""Waiting for a pipeline in a way that Ctrl-C and a dead worker can interrupt."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from time import perf_counter
from typing import Any, TypeVar

from causemine.pipeline.errors import WorkerError, describe

Result = TypeVar("Result")
TICK_SECONDS = 0.5


def in_background(work: Callable[[], Result]) -> "Future[Result]":
    """Unlike an executor's, this thread cannot keep the process from ending."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def wait_for_any(futures: list["Future[Any]"], tick: Callable[[], None]) -> None:
    pause = TICK_SECONDS
    while not wait(futures, pause, FIRST_COMPLETED).done:
        started = perf_counter()
        tick()
        pause = max(TICK_SECONDS, 50 * (perf_counter() - started))  # listing a huge run takes a while


def cause_of(error: BaseException) -> str:
    """What a DoFn raised, without the traceback and the step's name that runners wrap it in."""
    text = f"{type(error).__name__}: {error}"
    causes = re.findall(rf"{WorkerError.__name__}: (.*?)(?: \[while running .*)?$", text, re.MULTILINE)
    return causes[-1] if causes else describe(error)[-500:]


def stopped(cause: str) -> WorkerError:
    return WorkerError(
        f"the job stopped: {cause}. Finished work is kept: without --overwrite, the same command carries on"
    )


@contextmanager
def silenced(logger_name: str) -> Iterator[None]:
    logger = logging.getLogger(logger_name)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
