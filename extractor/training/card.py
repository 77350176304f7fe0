"""The short model card that every model folder holds."""

from collections import Counter
from collections.abc import Mapping, Sequence

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.model import RECIPE, Model


def write_card(model: Model, training: Sequence[LabelledSentence], held_out: int, f1: Mapping[str, float]) -> None:
    corpora = Counter("written" if sentence.sampled == "written" else sentence.corpus for sentence in training)
    lines = [
        "# A causemine model",
        f"\nTrained from `{model.recipe.encoder.name}` by `{RECIPE}`, with seed {model.recipe.training.seed}.",
        "\n| corpus | training sentences |\n| --- | --- |",
        *(f"| {corpus} | {count:,} |" for corpus, count in corpora.most_common()),
    ]
    if held_out:
        lines += [
            f"\nClaim F1 on the {held_out:,} held-out sentences that confidence and gates were fitted on:",
            "\n| exit | claim F1 |\n| --- | --- |",
            *(f"| {name} | {value:.3f} |" for name, value in f1.items()),
        ]
    (model.folder / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
