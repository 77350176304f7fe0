"""Choosing the runner by Beam's options."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from causemine.pipeline.errors import UsageError
from causemine.pipeline.runners.beam_options import parse_options, short_name
from causemine.pipeline.runners.local import LocalRunner

if TYPE_CHECKING:
    import apache_beam as beam

    from causemine.pipeline.tagging.taggers import ModelChoice
    from causemine.pipeline.tagging.tasks import Pending, Task

# DirectRunner itself would download a program and run that.
LOCAL_NAMES = ("direct", "fnapi", "switchingdirect", "bundlebaseddirect")
DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"  # Beam has no short name for it


class Runner(Protocol):
    name: str
    flags: list[str]
    is_local: bool

    def prepare(self, model: "ModelChoice", weight: int) -> "ModelChoice":
        """Get ready to tag about that many characters. Gives the model as its workers are to load it."""

    def deal(self, shards: list["Pending"]) -> Sequence["Task"]: ...

    def prepare_building(self, candidates: int) -> None: ...

    def run(self, transform: "beam.PTransform", tick: Callable[[], None]) -> None:
        """Run a pipeline to its end, calling `tick` now and then."""

    def close(self) -> None: ...


def choose_runner(
    runner: str | None, workers: int | None, beam_options: Sequence[str], unchecked: Mapping[str, str] | None
) -> Runner:
    if workers is not None and workers < 1:
        raise UsageError(f"workers is {workers}: give 1 or more")
    if isinstance(beam_options, str):
        raise UsageError("beam_options is one string: give a list, such as ['--runner=DaskRunner']")
    flags = [*([f"--runner={runner}"] if runner else []), *beam_options]
    if not flags and not unchecked:
        return LocalRunner(workers, [])
    options = parse_options(flags)
    flags += (f"--{name}={value}" for name, value in (unchecked or {}).items())
    if short_name(options.runner) in LOCAL_NAMES:
        if unchecked:
            raise UsageError("--runner-option is for a cluster: name one with --runner")
        counted = any(flag.startswith("--direct_num_workers") for flag in flags)
        return LocalRunner(workers or (options.direct_num_workers if counted else None), flags)
    from causemine.pipeline.runners.cluster import ClusterRunner

    if short_name(options.runner) == "dask":
        if not (options.address or options.scheduler_file):
            raise UsageError("DaskRunner needs a scheduler: add --dask_client_address=tcp://HOST:8786")
        if not (options.npartitions or options.partition_size):
            flags.append("--dask_partition_size=1")  # else one worker gets 128 tasks as one
        return ClusterRunner(DASK_RUNNER, workers, flags)
    return ClusterRunner(options.runner, workers, flags)
