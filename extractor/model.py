"""Model folders: what one holds, and opening one. Nothing in a folder is run as code."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from causemine.extractor.errors import ExtractorError
from causemine.extractor.recipe import EncoderShape, Recipe
from causemine.extractor.recipe_files import load_recipe, parse_section

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "models" / "default"
SETTINGS, RECIPE, WEIGHTS, TOKENIZER = "model.json", "recipe.toml", "weights.safetensors", "tokenizer.json"


@dataclass(frozen=True)
class Tuning:
    """What was fitted on held-out sentences for one exit."""

    depth: int
    gates: dict[str, float]  # the least logit that passes, by the gate's depth; 0 is the word gate
    calibration: dict[str, float]  # empty where confidence is the plain product of probabilities
    min_confidence: float = 0.0


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    recipe: Recipe
    shape: EncoderShape
    tuning: Tuning

    @property
    def min_confidence(self) -> float:
        return self.tuning.min_confidence

    @cached_property
    def other_voters(self) -> list["Model"]:
        return [open_model(folder) for folder in voter_folders(self.folder, self.recipe)]

    @cached_property
    def hash(self) -> str:
        """Changes whenever the model's claims could."""
        digest = hashlib.sha256(repr(self.tuning).encode())
        for name in (RECIPE, TOKENIZER, WEIGHTS):
            with (self.folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        for voter in self.other_voters:
            digest.update(voter.hash.encode())
        return digest.hexdigest()


def voter_folders(folder: Path, recipe: Recipe) -> list[Path]:
    """Those of all voters but the last, which is the model in `folder` itself."""
    return [folder / f"voter-{number}" for number in range(1, recipe.training.voters)]


def open_model(name: str | Path | Model = "default") -> Model:
    """Open `default`, `fast`, a folder written by `train`, or its early exit as `FOLDER:fast`."""
    if isinstance(name, Model):
        return name
    if name in ("default", "fast"):
        folder, variant = SHIPPED, str(name)
    else:
        folder, variant = Path(str(name).removesuffix(":fast")), "fast" if str(name).endswith(":fast") else "default"
    if not folder.is_dir():
        raise ExtractorError(f"unknown model {str(name)!r}: use default, fast or a folder written by causemine train")
    for file in (SETTINGS, RECIPE, WEIGHTS, TOKENIZER):
        if not (folder / file).is_file():
            raise ExtractorError(f"{folder} has no {file}: give a folder that causemine train has finished")
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        if settings["format_version"] > FORMAT_VERSION:
            raise ExtractorError(f"{folder} was written by a newer causemine: upgrade to use it")
        if variant not in settings["exits"]:
            raise ExtractorError(f"{folder} has no early exit: leave out ':fast'")
        shape, tuning = parse_section(EncoderShape, settings["shape"]), Tuning(**settings["exits"][variant])
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder / SETTINGS, error) from None
    return Model(str(name), folder.resolve(), load_recipe(folder / RECIPE), shape, tuning)


def read_exits(folder: Path) -> dict[str, Tuning]:
    """Every exit of a folder that `open_model` has opened."""
    return {name: Tuning(**tuning) for name, tuning in json.loads((folder / SETTINGS).read_bytes())["exits"].items()}


def write_settings(folder: Path, shape: EncoderShape, exits: dict[str, Tuning]) -> None:
    settings = {
        "format_version": FORMAT_VERSION,
        "shape": asdict(shape),
        "exits": {variant: asdict(tuning) for variant, tuning in exits.items()},
    }
    (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def damaged(path: Path, error: Exception) -> ExtractorError:
    return ExtractorError(f"{path} is damaged ({error}): copy or train the model again")
