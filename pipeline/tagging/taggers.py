"""The model as a worker holds it: loaded once in each process."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError

if TYPE_CHECKING:
    from causemine.extractor import Claim, Extractor
    from causemine.extractor.model import Model

GPU_VARIABLE = "CAUSEMINE_GPU"  # which of a machine's GPUs a worker process owns
_loading = threading.Lock()


class Found(NamedTuple):
    """A claim without its text, which is cheap to send between processes."""

    sentence: int
    cause_start: int
    cause_end: int
    effect_start: int
    effect_end: int
    relation: str
    status: str
    confidence: float
    vague: tuple[str, ...]


Tagger = Callable[[Sequence[str]], list[Found]]


@dataclass(frozen=True)
class ModelChoice:
    name: str  # as open_model takes it; a folder may be behind a URL
    hash: str | None = None
    device: str = "cpu"
    gate: bool = True
    threads: int = 1
    feeders: int = field(default=0, compare=False)  # CPU processes that keep a GPU busy

    def extractor(self) -> "Extractor":
        with _loading:  # a runner may start several threads in a worker at once
            return _load(self)

    def tag(self, sentences: Sequence[str]) -> list[Found]:
        return flatten(self.extractor().candidates(sentences))

    def open(self) -> "Model":
        from causemine.extractor import open_model

        name = self.name
        if storage.is_url(name):
            url = name.removesuffix(":fast")
            name = name.replace(url, _download(url).name)
        model = open_model(name)
        if self.hash not in (None, model.hash):
            raise PipelineError(f"a worker's model {self.name} is not the driver's: install the same causemine on both")
        return model


def flatten(candidates: list[list["Claim"]]) -> list[Found]:
    return [
        Found(number, *c.cause_span, *c.effect_span, c.relation, c.status, c.confidence, c.vague)
        for number, claims in enumerate(candidates)
        for c in claims
    ]


@lru_cache(maxsize=2)
def _load(choice: ModelChoice) -> "Extractor":
    from causemine.extractor import Extractor

    if choice.threads == 1:
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    device = f"cuda:{os.environ.get(GPU_VARIABLE, 0)}" if choice.device == "cuda" else choice.device
    return Extractor(choice.open(), device=device, threads=choice.threads, gate=choice.gate)


@lru_cache(maxsize=2)
def _download(url: str) -> "TemporaryDirectory[str]":
    folder = TemporaryDirectory(prefix="causemine-model-")
    storage.copy_folder(url, folder.name)
    return folder
