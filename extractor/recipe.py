"""Recipes: TOML files that say which parts a model has and how it is trained."""

import dataclasses
import tomllib
import typing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from causemine.extractor.errors import ExtractorError

RECIPES = Path(__file__).parent / "recipes"
Section = TypeVar("Section")


@dataclass(frozen=True)
class Encoder:
    name: str
    window: int = 192
    dropout: float = 0.1
    freeze_words: bool = True
    gates: tuple[int, ...] = ()
    early_exit: int = 0


@dataclass(frozen=True)
class EncoderShape:
    """What the pretrained encoder turned out to be. A model folder records it beside the recipe."""

    vocabulary: int
    width: int
    inner: int
    heads: int
    layers: int
    epsilon: float


@dataclass(frozen=True)
class Heads:
    """A size of 0 leaves that part out."""

    lstm_size: int = 0
    attention_heads: int = 0
    attention_head_size: int = 8
    pair_size: int = 0
    dropout: float = 0.1


@dataclass(frozen=True)
class Training:
    seed: int = 0
    epochs: int = 3
    batch_tokens: int = 1000
    encoder_rate: float = 1.5e-4
    head_rate: float = 1e-3
    crf_rate: float = 1e-2
    warmup: float = 0.04
    rate_shares: tuple[float, ...] = ()
    empty_shares: tuple[float, ...] = ()
    weight_decay: float = 0.01
    early_exit_weight: float = 0.4
    gate_weight: float = 0.5
    pair_weight: float = 2.0
    held_out: int = 0


@dataclass(frozen=True)
class Decoding:
    """How claims are read off a trained network. Changing these does not restart training."""

    all_pairs: bool = False
    trim_articles: bool = True
    skip_questions: bool = False
    word_gate: bool = False
    gate_recall: tuple[float, ...] = ()
    precision: float = 0.0
    fast_gate_recall: tuple[float, ...] = ()
    fast_precision: float = 0.0


@dataclass(frozen=True)
class Recipe:
    encoder: Encoder
    heads: Heads = field(default_factory=Heads)
    training: Training = field(default_factory=Training)
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        training, decoding = self.training, self.decoding
        if not (training.epochs and training.batch_tokens and training.warmup < 1):
            raise ValueError("epochs and batch_tokens must be above 0, and warmup below 1")
        if {len(training.rate_shares), len(training.empty_shares)} - {0, training.epochs}:
            raise ValueError("rate_shares and empty_shares need one value for each epoch, or none")
        if max(self.encoder.dropout, self.heads.dropout) >= 1 or 0 in self.encoder.gates:
            raise ValueError("dropout must be below 1, and gates stand after layer 1 or later")
        if self.heads.pair_size % 4 or (decoding.all_pairs and not self.heads.pair_size):
            raise ValueError("pair_size must be a multiple of 4, and above 0 for all_pairs")
        if max(decoding.precision, decoding.fast_precision, *decoding.gate_recall, *decoding.fast_gate_recall) > 1:
            raise ValueError("a precision or a gate's recall cannot be above 1")

    def stops(self, depth: int) -> list[int]:
        """The depths at which the encoder pauses on its way to the exit at `depth`, that one included."""
        return sorted(stop for stop in {*self.encoder.gates, self.encoder.early_exit, depth} if 0 < stop <= depth)


def find_recipe(name_or_path: str | Path) -> Path:
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = built_in.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise ExtractorError(f"unknown recipe {str(name_or_path)!r}: give a TOML file or one of {', '.join(built_in)}")
    return path


def load_recipe(name_or_path: str | Path) -> Recipe:
    path = find_recipe(name_or_path)
    try:
        return parse_section(Recipe, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise ExtractorError(f"recipe {path}: {error}") from None


def parse_section(kind: type[Section], table: Any) -> Section:
    """Build a settings dataclass from parsed TOML or JSON, naming any key or value that does not fit."""
    name, types = kind.__name__.lower(), typing.get_type_hints(kind)
    if not isinstance(table, dict):
        raise ValueError(f"[{name}] must be a table")
    for key in table.keys() - types.keys():
        raise ValueError(f"unknown setting {key!r} in [{name}]; the settings are {', '.join(types)}")
    try:
        return kind(**{key: _parse_value(types[key], key, value) for key, value in table.items()})
    except TypeError as error:
        raise ValueError(f"[{name}] is incomplete: {error}") from None


def _parse_value(kind: Any, key: str, value: Any) -> Any:
    if dataclasses.is_dataclass(kind):
        return parse_section(typing.cast(type, kind), value)
    if typing.get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_parse_value(typing.get_args(kind)[0], key, item) for item in value)
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise ValueError(f"{key} = {value!r} must be of type {kind.__name__}")
    if kind in (int, float) and value < 0:
        raise ValueError(f"{key} = {value!r} must not be negative")
    return value
