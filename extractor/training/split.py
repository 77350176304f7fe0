"""Which labelled sentences each epoch trains on, and which are held out for calibration."""

import hashlib
from collections.abc import Sequence

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.recipe import Training


def hold_out(sentences: Sequence[LabelledSentence], settings: Training) -> tuple[list[LabelledSentence], ...]:
    """Split into training and held-out sentences.

    Calibration needs text as it comes, so where some sentences are marked as drawn uniformly, only those are taken.
    """
    pool = [sentence for sentence in sentences if sentence.sampled == "uniform"] or sentences
    ids = sorted({sentence.id for sentence in pool}, key=lambda id_: hashlib.sha256(id_.encode()).digest())
    held = set(ids[: min(settings.held_out, len(sentences) // 10)])
    return [s for s in sentences if s.id not in held], latest([s for s in sentences if s.id in held])


def for_epoch(sentences: Sequence[LabelledSentence], epoch: int, settings: Training) -> list[LabelledSentence]:
    """Labels of round n were chosen during epoch n, and join after it. The last epoch has them all."""
    first_round = min(sentence.round for sentence in sentences)
    return latest([s for s in sentences if s.round <= max(epoch, first_round) or epoch == settings.epochs - 1])


def latest(sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """A later round's label of a sentence replaces an earlier one."""
    return list({(s.id, s.text): s for s in sorted(sentences, key=lambda s: s.round)}.values())
