"""Options and value checks that several commands share."""

import argparse
import sys
from typing import TYPE_CHECKING, TypeAlias

from causemine.pipeline.errors import PipelineError

if TYPE_CHECKING:
    from causemine.extractor import Extractor

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def probability(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1")
    return value


def positive_integer(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return value


def seed(text: str) -> int:
    if not 0 <= (value := int(text)) < 2**32:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to {2**32 - 1}")
    return value


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto", help="default: cuda if usable")


def add_min_confidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-confidence", type=probability, metavar="X", help="drop less certain claims (default: the model's own)"
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", metavar="NAME|DIR", help="default, fast or a model folder")
    add_device(parser)
    add_min_confidence(parser)
    parser.add_argument(
        "--no-gate", dest="gate", action="store_false", help="tag every sentence: slower, and finds slightly more"
    )


def load_extractor(arguments: argparse.Namespace) -> "Extractor":
    """The one that `add_model_options` describes."""
    from causemine.extractor import Extractor

    return Extractor(
        arguments.model, device=arguments.device, gate=arguments.gate, min_confidence=arguments.min_confidence
    )


def read_standard_input() -> str:
    from causemine.pipeline.readers.source import detect_encoding

    content = sys.stdin.buffer.read() if sys.stdin else b""
    try:
        return content.decode(detect_encoding(content))
    except UnicodeError as error:
        raise PipelineError(f"cannot decode standard input ({error}): convert it to UTF-8") from None
