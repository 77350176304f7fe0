"""What a job tells its caller, while it runs and when it is done."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple


class Progress(NamedTuple):
    stage: str  # "tag", "count" or "finish"
    done: int = 0  # bytes of input, while tagging
    total: int = 0


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Summary:
    run: str
    counts: dict[str, int]  # as in manifest.json
    top_edges: list[dict[str, Any]]
    problems: dict[str, str]  # this job's inputs that were not mined to their end, with the reason
    notes: list[str]
    seconds: float


class Stopwatch:
    def __init__(self) -> None:
        self._started = perf_counter()
        self.stages: dict[str, float] = {}

    @property
    def total(self) -> float:
        return round(perf_counter() - self._started, 3)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.stages[name] = round(perf_counter() - started, 3)
