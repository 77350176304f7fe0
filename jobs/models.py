"""`causemine train` and `causemine evaluate`."""

import argparse
import json
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causemine.extractor.errors import ExtractorError, require_extra
from causemine.jobs.arguments import Commands, add_device, add_json, add_model_options, load_extractor, seed
from causemine.jobs.terminal import format_table, print_json, printable

if TYPE_CHECKING:
    from causemine.extractor.claim import Claim, LabelledSentence
    from causemine.extractor.evaluation.report import Report


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a model; the same command resumes it")
    parser.add_argument("--recipe", metavar="NAME|FILE", help="default: default, or with --from, fine-tune")
    parser.add_argument("--from", dest="base", metavar="NAME|DIR", help="a trained model to fine-tune")
    parser.add_argument(
        "--set", action="append", default=[], metavar="SECTION.SETTING=VALUE", help="overrule a setting of the recipe"
    )
    _add_data(parser)
    _add_paths(parser, "--validation", "labelled sentences to tune on, in place of holding some of --data out")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--seed", type=seed, metavar="N", help="default: the recipe's")
    add_device(parser)
    parser.set_defaults(run_command=train)

    parser = commands.add_parser("evaluate", help="score a model on labelled sentences")
    add_model_options(parser)
    _add_data(parser)
    _add_paths(parser, "--seen", "the training sentences: give the figures again without those")
    parser.add_argument("--errors", action="store_true", help="list every error, by kind")
    parser.add_argument("--predictions", type=Path, metavar="FILE", help="write the claims to a new JSON Lines file")
    add_json(parser)
    parser.set_defaults(run_command=evaluate)


def train(arguments: argparse.Namespace) -> None:
    require_extra("train", "train", "torch", "torchcrf", "transformers", "onnx", "sklearn", "tomli_w")
    sentences, validation = (_read(paths, arguments.corpora) for paths in (arguments.data, arguments.validation))
    from causemine.extractor import open_model
    from causemine.extractor.recipe_files import load_recipe
    from causemine.extractor.training.train import fine_tuning_recipe, train

    changes = arguments.set + [f"training.seed={arguments.seed}"] * (arguments.seed is not None)
    if base := open_model(arguments.base) if arguments.base else None:
        recipe = fine_tuning_recipe(base, arguments.recipe or "fine-tune", changes)
    else:
        recipe = load_recipe(arguments.recipe or "default", changes)
    train(recipe, sentences, arguments.out, validation=validation, base=base, device=arguments.device)
    name = f"./{arguments.out}" if str(arguments.out) in ("default", "fast") else arguments.out  # not the shipped one
    print(printable(f"Wrote {arguments.out}. Use it with --model {name}"), file=sys.stderr)


def evaluate(arguments: argparse.Namespace) -> None:
    from causemine.extractor.evaluation.report import evaluate
    from causemine.extractor.labels import latest

    if arguments.predictions and arguments.predictions.exists():
        raise ExtractorError(f"{arguments.predictions} exists already: give --predictions a new file")
    sentences, seen = (latest(_read(paths, arguments.corpora)) for paths in (arguments.data, arguments.seen))
    report = evaluate(load_extractor(arguments), sentences, seen)
    if arguments.predictions:
        with arguments.predictions.open("x", encoding="utf-8") as file:
            for sentence, claims in zip(sentences, report.predictions, strict=True):
                record = {"id": sentence.id, "corpus": sentence.corpus, "text": sentence.text}
                print(json.dumps(record | {"claims": [claim.to_label() for claim in claims]}), file=file)
    (_print_json if arguments.json else _print_tables)(report, arguments.errors)


def _add_data(parser: argparse.ArgumentParser) -> None:
    _add_paths(parser, "--data", "labelled sentences: files or folders", required=True)
    parser.add_argument("--corpora", metavar="DIR", help="the corpora that labels without their own text point into")


def _add_paths(parser: argparse.ArgumentParser, option: str, help_: str, required: bool = False) -> None:
    parser.add_argument(option, nargs="+", action="extend", default=[], required=required, metavar="PATH", help=help_)


def _read(paths: list[str], corpora: str | None) -> "list[LabelledSentence]":
    from causemine.extractor.labels import read_labels

    with warnings.catch_warnings(record=True) as left_out:
        sentences = [sentence for path in paths for sentence in read_labels(path, corpora=corpora)]
    for warning in left_out:
        print(f"causemine: {printable(str(warning.message))}", file=sys.stderr)
    return sentences


def _print_json(report: "Report", with_errors: bool) -> None:
    for kind, error in report.errors if with_errors else ():
        label, guess = (claim and claim.to_label() for claim in (error.label, error.guess))
        row = {"error": kind, "id": error.sentence.id, "text": error.sentence.text, "label": label, "guess": guess}
        print_json([row])
    for field, groups in report.groups.items():
        print_json({field: value, **figures} for value, figures in groups.items())
    print_json([report.overall])


def _print_tables(report: "Report", with_errors: bool) -> None:
    for kind, error in sorted(report.errors, key=lambda error: error[0]) if with_errors else ():
        print(printable(f"{kind}: {error.sentence.text}"))
        if error.label:
            print(f"    label  {_describe(error.label)}")
        if error.guess:
            print(f"    guess  {_describe(error.guess)}  {error.guess.confidence:.2f}")
    for field, groups in report.groups.items():
        rows: list[list[Any]] = [[value, *figures.values()] for value, figures in groups.items()]
        if rows:
            print(format_table([field, *next(iter(groups.values()))], rows, digits=3), end="\n\n")
    print(format_table(["overall", ""], report.overall.items(), digits=3))


def _describe(claim: "Claim") -> str:
    return printable(f"[{claim.cause}] {claim.relation} [{claim.effect}], {claim.status}")
