"""The `causemine` command. Each module adds its commands, and imports what they need only when they run."""

import argparse
import io
import sys
from collections.abc import Sequence

from causemine.extractor.errors import ExtractorError
from causemine.graph.errors import GraphError
from causemine.jobs import extract, mine, models, query
from causemine.jobs.terminal import drop_output, printable
from causemine.pipeline.errors import PipelineError


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="causemine", description="Mine text into a causal knowledge graph.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (mine, extract, query, models):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser()
    arguments, unknown = parser.parse_known_args(argv)
    if "beam_options" in arguments:
        arguments.beam_options = unknown
    elif unknown:
        parser.error(printable(f"unrecognized arguments: {' '.join(unknown)}"))
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON is UTF-8 everywhere; a terminal shows what it can
        sys.stdout.reconfigure(encoding="utf-8" if vars(arguments).get("json") else None, errors="backslashreplace")
    try:
        status = arguments.run_command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        drop_output()
        return 0
    except (ExtractorError, GraphError, PipelineError, OSError) as error:
        print(f"causemine: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("causemine: interrupted", file=sys.stderr)
        return 1
    return status or 0
