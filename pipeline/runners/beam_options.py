"""Checking Beam's options. Beam itself only logs one that it does not know."""

import argparse
import difflib
from typing import Any, NoReturn

from causemine.extractor.errors import require_extra
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.errors import UnknownOptionError, UsageError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; write Beam's options as --name=value")

    def add_value_provider_argument(self, *names: str, **settings: object) -> None:
        self.add_argument(*names)


def parse_options(flags: list[str]) -> argparse.Namespace:
    load_beam()
    from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

    first: Any = _Parser(add_help=False, allow_abbrev=False)
    StandardOptions._add_argparse_args(first)
    if on_dask := short_name(first.parse_known_args(flags)[0].runner) == "dask":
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


def short_name(runner: str | None) -> str:
    return (runner or "direct").rpartition(".")[2].lower().removesuffix("runner")
