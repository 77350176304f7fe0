"""`causemine mine` and `causemine build`."""

import argparse
import difflib
import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from causemine.jobs.arguments import Commands, add_json, add_min_confidence, add_model_options, positive_integer
from causemine.jobs.terminal import printable
from causemine.pipeline.errors import UnknownOptionError, UsageError

if TYPE_CHECKING:
    from causemine.pipeline.summary import Summary

BEAM = "Beam's own options are passed on; write them as --name=value."
MINE_ONLY = ("model", "device", "gate", "keep_text", "limit", "prune", "overwrite")
SHARED = ("min_confidence", "aliases", "base_iri", "workers", "runner", "beam_options")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("mine", help="mine files into a run folder", epilog=BEAM, allow_abbrev=False)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or URLs")
    parser.add_argument("--out", required=True, metavar="RUN", help="a new folder, or a run to carry on or add to")
    add_model_options(parser)
    parser.add_argument("--prune", action="store_true", help="drop earlier inputs that are not named now")
    parser.add_argument("--overwrite", action="store_true", help="start the run afresh")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--limit", type=positive_integer, metavar="N", help="only the first N documents")
    reading.add_argument("--format", metavar="F", help="such as jsonl, csv, text, lines or MODULE:READER")
    reading.add_argument("--encoding", metavar="E", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    fields: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "F"}
    reading.add_argument("--text-field", **fields, help="the fields that hold the text")
    reading.add_argument("--id-field", metavar="F", help="the field that holds a document's id")
    reading.add_argument("--keep-field", **fields, help="fields to carry through to the claims, as meta_F")
    reading.add_argument("--keep-text", action="store_true", help="store each document's text in documents/")
    _add_shared(parser, mine)

    parser = commands.add_parser("build", help="write a run's tables and graph again", epilog=BEAM, allow_abbrev=False)
    parser.add_argument("run", metavar="RUN")
    add_min_confidence(parser)
    _add_shared(parser, build)


def mine(arguments: argparse.Namespace, **shared: Any) -> "Summary":
    from causemine.pipeline import ReadOptions, mine

    reading = ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        text_fields=arguments.text_field,
        id_field=arguments.id_field,
        keep_fields=arguments.keep_field,
    )
    own = {name: getattr(arguments, name) for name in MINE_ONLY}
    return mine(arguments.inputs, arguments.out, reading=reading, **own, **shared)


def build(arguments: argparse.Namespace, **shared: Any) -> "Summary":
    from causemine.pipeline import build

    return build(arguments.run, **shared)


def _add_shared(parser: argparse.ArgumentParser, job: Callable[..., "Summary"]) -> None:
    graph = parser.add_argument_group("the graph (a run remembers these, and --min-confidence)")
    aliases = graph.add_mutually_exclusive_group()
    aliases.add_argument("--aliases", metavar="FILE", help="a CSV file of wordings, preferred names and IRIs")
    aliases.add_argument("--no-aliases", dest="aliases", action="store_const", const="", help="drop the run's aliases")
    graph.add_argument("--base-iri", metavar="IRI", help="default: urn:causemine:")
    running = parser.add_argument_group("running")
    running.add_argument("--workers", type=positive_integer, metavar="N", help="CPU processes (default: all cores)")
    running.add_argument("--runner", metavar="NAME", help="a Beam runner, such as DaskRunner (default: this machine)")
    running.add_argument(
        "--runner-option",
        type=_name_and_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option that only the cluster's job server knows",
    )
    add_json(parser)
    parser.set_defaults(run_command=partial(_run, parser, job), beam_options=[])


def _run(parser: argparse.ArgumentParser, job: Callable[..., "Summary"], arguments: argparse.Namespace) -> int:
    from causemine.jobs.progress import ProgressLine
    from causemine.jobs.summary import print_summary

    progress = ProgressLine()
    shared = {name: getattr(arguments, name) for name in SHARED}
    try:
        summary = job(arguments, **shared, runner_options=dict(arguments.runner_option), on_progress=progress)
    except UnknownOptionError as error:
        near = difflib.get_close_matches(error.option, list(parser._option_string_actions), 1, cutoff=0.8)
        parser.error(printable(str(UnknownOptionError(error.option, f"did you mean {near[0]}?") if near else error)))
    except UsageError as error:
        parser.error(printable(str(error)))
    finally:
        progress.clear()
    print_summary(summary, arguments.out if job is mine else arguments.run, as_json=arguments.json)
    gc.freeze()  # the interpreter would otherwise spend a fifth of a second on Beam's objects as it ends
    return 1 if summary.problems else 0


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text} is not NAME=VALUE")
    return name, value
