"""The further networks of a recipe with several voters. Each is a whole model, in a folder inside the last one's."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from causemine.extractor.errors import ExtractorError
from causemine.extractor.model import SETTINGS, voter_folders
from causemine.extractor.recipe import Recipe

BEGUN = "voters.begun"
SEED_STEP = 1000  # runs with neighbouring seeds share no voter


def train_voters(recipe: Recipe, out: Path, origin: object, train_one: Callable[[Recipe, Path], object]) -> None:
    """Finished voters are kept, if the recipe and `origin`, which is all else that counts, are still the same."""
    if not (folders := voter_folders(out, recipe)):
        return
    fingerprint = hashlib.sha256(ascii((recipe, origin)).encode()).hexdigest()
    if out.exists() and any(out.iterdir()):
        if not (out / BEGUN).exists() or (out / BEGUN).read_text() != fingerprint:
            raise ExtractorError(f"{out} was begun with another recipe or other data: choose a new --out")
    else:
        out.mkdir(parents=True, exist_ok=True)
        (out / BEGUN).write_text(fingerprint)
    for number, folder in enumerate(folders, 1):
        print(f"voter {number} of {recipe.training.voters}", file=sys.stderr)
        if not (folder / SETTINGS).exists():
            settings = replace(recipe.training, voters=1, seed=recipe.training.seed + number * SEED_STEP)
            train_one(replace(recipe, training=settings), folder)
    print(f"voter {recipe.training.voters} of {recipe.training.voters}", file=sys.stderr)
