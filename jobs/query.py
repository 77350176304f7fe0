"""The commands that read a finished run: the queries, `export` and `explore`."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from causemine import graph
from causemine.graph.vocabulary import RELATION_WORDS
from causemine.jobs import answers
from causemine.jobs.arguments import Commands, add_json, positive_integer, probability, read_standard_input
from causemine.jobs.terminal import counted, print_json, printable

PASSED_ON = ("relation", "min_score", "where", "narrower", "limit", "max_steps", "tentative", "overwrite")


def add_commands(commands: Commands) -> None:
    for name, purpose, operands, show in (
        ("causes", "list what causes, reduces or affects a concept", ["CONCEPT"], answers.show_edges),
        ("effects", "list what a concept causes, reduces or affects", ["CONCEPT"], answers.show_edges),
        ("search", "find concepts by their words", ["WORDS"], answers.show_concepts),
        ("evidence", "print the sentences for and against a pair", ["CAUSE", "EFFECT"], answers.show_evidence),
        ("paths", "rank the causal chains between two concepts", ["FROM", "TO"], answers.show_paths),
        ("stats", "print counts, hubs, contested pairs and feedback loops", [], answers.show_stats),
        ("sparql", "answer a SPARQL query, or with - one from standard input", ["QUERY"], answers.show_rows),
    ):
        parser = _add_command(commands, name, purpose, query)
        for operand in operands:
            # A phrase that comes last and alone needs no quotes.
            parser.add_argument(operand, nargs="+" if operand in ("CONCEPT", "WORDS") else 1)
        parser.set_defaults(method=name, operands=operands, show=show)
        _add_filters(parser)
        if name in ("causes", "effects", "evidence", "paths"):
            _add_exact(parser)
        if name != "sparql":
            _add_limit(parser, unlimited=name != "paths")
        if name == "paths":
            parser.add_argument("--max-steps", type=positive_integer, default=3, metavar="N", help="default: 3")
            parser.add_argument("--tentative", action="store_true", help="also use hedged and refuted edges")
        add_json(parser)

    parser = _add_command(commands, "export", "write the graph for another tool, or sentences to label", export)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="ends in .ttl, .nt, .jsonld, .graphml, .gexf, .csv, .neo4j or .svg; "
        "or in .json, for the least certain sentences as Label Studio tasks",
    )
    parser.add_argument("--concept", action="append", help="only the edges at this concept; may be repeated")
    _add_filters(parser)
    _add_exact(parser)
    parser.add_argument("--limit", type=positive_integer, metavar="N", help="sentences in a .json file; default: 500")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    parser = _add_command(commands, "explore", "browse the graph in a web page on 127.0.0.1", explore)
    parser.add_argument("--port", type=int, metavar="N", help="default: 8737, or any free one if that is taken")
    parser.add_argument("--open", action="store_true", help="open the page in the default browser")


def _add_command(commands: Commands, name: str, purpose: str, run: Callable[..., None]) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
    parser.add_argument("run", metavar="RUN", help="the folder that `causemine mine` wrote")
    parser.set_defaults(run_command=run)
    return parser


def _add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--relation", action="append", choices=RELATION_WORDS, help="only this one; may be repeated")
    parser.add_argument("--min-score", type=probability, metavar="X", help="only edges that score at least X")
    parser.add_argument(
        "--where", action="append", metavar="SQL", help='count only some documents, such as "year >= 2020"'
    )


def _add_exact(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--exact", dest="narrower", action="store_false", help="leave narrower concepts out")


def _add_limit(parser: argparse.ArgumentParser, *, unlimited: bool) -> None:
    options = parser.add_mutually_exclusive_group()
    options.add_argument("--limit", type=positive_integer, default=argparse.SUPPRESS, metavar="N", help="list up to N")
    if unlimited:
        options.add_argument(
            "--all", dest="limit", action="store_const", const=None, default=argparse.SUPPRESS, help="list them all"
        )


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: getattr(arguments, name) for name in PASSED_ON if name in arguments}
    conditions = arguments.where or []
    options["where"] = " AND ".join(f"({each})" for each in conditions) if conditions[1:] else "".join(conditions)
    return options


def query(arguments: argparse.Namespace) -> None:
    ask = getattr(graph.CausalGraph(arguments.run), arguments.method)
    operands = [" ".join(getattr(arguments, operand)) for operand in arguments.operands]
    if arguments.method == "sparql" and operands == ["-"]:
        operands = [read_standard_input()]
    answer = ask(*operands, **_options(arguments))
    rows, notes = answer.to_pylist(), graph.notes_of(answer)
    if arguments.json:
        print_json(rows)
    elif rows:
        arguments.show(rows)
    else:
        notes.remarks.insert(0, answers.NOTHING.get(arguments.method, "Nothing found."))
    if notes.total and notes.total > len(rows):
        notes.remarks.append(f"These are {len(rows):,} of {notes.total:,}. --limit N or --all lists more.")
    sys.stdout.flush()
    for remark in notes.remarks:
        print(printable(remark), file=sys.stderr)


def export(arguments: argparse.Namespace) -> None:
    from causemine.graph.exports.files import TASKS
    from causemine.graph.exports.label_studio import LABELLING_CONFIG

    count = graph.CausalGraph(arguments.run).export(arguments.file, concept=arguments.concept, **_options(arguments))
    are_tasks = arguments.file.lower().endswith(TASKS)
    written = counted(count, "Label Studio task" if are_tasks else "edge")
    print(f"Wrote {written} to {printable(arguments.file)}.", file=sys.stderr)
    if are_tasks and count:
        print("Import them into a project with this labelling config (Settings, Labeling Interface):", file=sys.stderr)
        print(LABELLING_CONFIG)


def explore(arguments: argparse.Namespace) -> None:
    import webbrowser

    from causemine.graph.explorer.server import open_explorer

    with open_explorer(graph.CausalGraph(arguments.run), arguments.port) as server, suppress(KeyboardInterrupt):
        print(f"Exploring {printable(arguments.run)} at {server.url} (Ctrl-C stops it)", flush=True)
        if arguments.open:
            webbrowser.open(server.url)
        server.serve_forever()
