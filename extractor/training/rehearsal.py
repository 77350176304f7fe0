"""Keep a fine-tuned model from forgetting. Trained on plain causes alone, it soon reads "may lower" as "causes".

rehearsal.txt holds model-written sentences of every kind of claim. The model labels them before it is changed.
"""

from itertools import cycle, islice
from pathlib import Path

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.extractor import Extractor
from causemine.extractor.model import Model, open_model
from causemine.extractor.recipe import Training


def rehearsals(base: Model | None, settings: Training) -> list[list[LabelledSentence]]:
    """The sentences that each epoch takes beside the user's."""
    texts = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    if not (base and (texts := texts[: settings.rehearsal * settings.epochs])):
        return [[] for _ in range(settings.epochs)]
    base = open_model(base.folder)  # its full depth, also where `fast` was named
    found = Extractor(base, device="cpu").candidates(texts)
    sentences = cycle(
        LabelledSentence(text, "rehearsal", text, tuple(c for c in claims if c.confidence >= base.min_confidence))
        for text, claims in zip(texts, found, strict=True)
    )
    return [list(islice(sentences, settings.rehearsal)) for _ in range(settings.epochs)]
