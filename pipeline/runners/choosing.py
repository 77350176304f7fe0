"""Checking Beam's options, and choosing the runner by them."""

import argparse
import difflib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from causemine.extractor.errors import require_extra
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.errors import UnknownOptionError, UsageError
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
    options = _parse(flags)
    flags += (f"--{name}={value}" for name, value in (unchecked or {}).items())
    if _short(options.runner) in LOCAL_NAMES:
        if unchecked:
            raise UsageError("--runner-option is for a cluster: name one with --runner")
        counted = any(flag.startswith("--direct_num_workers") for flag in flags)
        return LocalRunner(workers or (options.direct_num_workers if counted else None), flags)
    from causemine.pipeline.runners.cluster import ClusterRunner

    if _short(options.runner) == "dask":
        if not (options.address or options.scheduler_file):
            raise UsageError("DaskRunner needs a scheduler: add --dask_client_address=tcp://HOST:8786")
        if not (options.npartitions or options.partition_size):
            flags.append("--dask_partition_size=1")  # else one worker gets 128 tasks as one
        return ClusterRunner(DASK_RUNNER, workers, flags)
    return ClusterRunner(options.runner, workers, flags)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; write Beam's options as --name=value")

    def add_value_provider_argument(self, *names: str, **settings: object) -> None:
        self.add_argument(*names)


def _parse(flags: list[str]) -> argparse.Namespace:
    """Beam itself only logs an option that it does not know."""
    load_beam()
    from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

    first: Any = _Parser(add_help=False, allow_abbrev=False)
    StandardOptions._add_argparse_args(first)
    if on_dask := _short(first.parse_known_args(flags)[0].runner) == "dask":
        require_extra("dask", "--runner DaskRunner", "dask", "distributed")
        import apache_beam.runners.dask.dask_runner  # noqa: F401 - defines its options
    parser: Any = _Parser(add_help=False, allow_abbrev=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        if on_dask or group.__name__ != "DaskOptions":
            group._add_argparse_args(parser)
    options, unknown = parser.parse_known_args(flags)
    if unknown:
        name = unknown[0].partition("=")[0]  # the value may be a secret
        near = difflib.get_close_matches(name, list(parser._option_string_actions), 1, cutoff=0.8)
        hint = "add --runner DaskRunner" if name.startswith("--dask_") and not on_dask else None
        raise UnknownOptionError(name, hint or (near and f"did you mean {near[0]}?") or None)
    return options


def _short(runner: str | None) -> str:
    return (runner or "direct").rpartition(".")[2].lower().removesuffix("runner")
