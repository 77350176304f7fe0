"""The short model card that every model folder holds."""

from collections import Counter
from collections.abc import Mapping, Sequence

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.model import RECIPE, Model


def write_card(
    model: Model,
    base: Model | None,
    training: Sequence[LabelledSentence],
    epochs: str,
    held_out: int,
    figures: Mapping[str, float],
) -> None:
    recipe = model.recipe
    pretrained = [recipe.encoder.name, recipe.words.vectors, *recipe.words.flair, recipe.words.transformer]
    origin = ", ".join(f"`{name}`" for name in ([base.name] if base else pretrained) if name) or "patterns"
    corpora = Counter("written" if sentence.sampled == "written" else sentence.corpus for sentence in training)
    others = recipe.training.voters - 1
    lines = [
        "# A causemine model",
        f"\nTrained from {origin} by `{RECIPE}`." + (f" The weights are {epochs}." if epochs else ""),
        *([f"It votes with the models in the {others} `voter-` folders."] if others else []),
        "\n| corpus | training sentences |\n| --- | --- |",
        *(f"| {corpus} | {count:,} |" for corpus, count in corpora.most_common()),
    ]
    if figures:
        lines += [
            f"\nOn the {held_out:,} held-out sentences, which also chose any epoch, confidence, threshold and gates:",
            f"\n| exit | {recipe.training.measure} F1 |\n| --- | --- |",
            *(f"| {name} | {value:.3f} |" for name, value in figures.items()),
        ]
    (model.folder / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
