"""Which labelled sentences each epoch trains on, and which are held out for calibration."""

import hashlib
from collections.abc import Sequence
from random import Random

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.labels import latest
from causemine.extractor.recipe import Training

CHOSEN_AS_HARD = ("written", "unsure", "reviewed")


def hold_out(sentences: Sequence[LabelledSentence], settings: Training) -> tuple[list[LabelledSentence], ...]:
    """Split into training and held-out sentences.

    Calibration needs text as it comes, so where some sentences are marked as drawn uniformly, only those are taken.
    """
    pool = [sentence for sentence in sentences if sentence.sampled == "uniform"] or sentences
    ids = sorted({sentence.id for sentence in pool}, key=lambda id_: hashlib.sha256(id_.encode()).digest())
    held = set(ids[: min(settings.held_out, len({sentence.id for sentence in sentences}) // 10)])
    return [s for s in sentences if s.id not in held], latest([s for s in sentences if s.id in held])


def for_epoch(sentences: Sequence[LabelledSentence], epoch: int, settings: Training) -> list[LabelledSentence]:
    """Labels of round n join after n epochs, and the last epoch has them all.

    Most sentences with no claim are soon learnt, so a recipe can have an epoch take only a share of those.
    """
    first_round = min(sentence.round for sentence in sentences)
    joined = latest([s for s in sentences if s.round <= max(epoch, first_round) or epoch == settings.epochs - 1])
    share, draw = settings.empty_shares[epoch] if settings.empty_shares else 1, Random(f"{settings.seed} {epoch}")
    return [s for s in joined if s.claims or s.sampled in CHOSEN_AS_HARD or draw.random() < share]
