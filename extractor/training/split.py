"""Which labelled sentences each epoch trains on, and which are held out for calibration."""

import hashlib
from collections.abc import Callable, Sequence

from causemine.extractor.claim import LabelledSentence
from causemine.extractor.labels import latest
from causemine.extractor.recipe import Training

CHOSEN_AS_HARD = ("written", "unsure", "reviewed")


def hold_out(sentences: Sequence[LabelledSentence], settings: Training) -> tuple[list[LabelledSentence], ...]:
    """Split into training and held-out sentences.

    Calibration needs text as it comes, so where some sentences are marked as drawn uniformly, only those are taken.
    """
    pool = [sentence for sentence in sentences if sentence.sampled == "uniform"] or sentences
    ids = sorted({sentence.id for sentence in pool}, key=_hash)
    held = set(ids[: min(settings.held_out, len({sentence.id for sentence in sentences}) // 5)])
    held_out = latest([sentence for sentence in sentences if sentence.id in held])
    texts = {sentence.letters for sentence in held_out}  # a copy under another id must not be trained on either
    return [sentence for sentence in sentences if sentence.letters not in texts], held_out


def for_epoch(sentences: Sequence[LabelledSentence], epoch: int, settings: Training) -> list[LabelledSentence]:
    """Labels of round n join after n epochs, and the last epoch has them all.

    Sentences with no claim, and those of older rounds, teach little, so a recipe can have an epoch take only a share.
    """
    first_round = min(sentence.round for sentence in sentences)
    joined = latest([s for s in sentences if s.round <= max(epoch, first_round) or epoch == settings.epochs - 1])
    newest = max(sentence.round for sentence in joined)
    empty = _takes_turns(settings.empty_shares, epoch, f"empty {settings.seed}")
    repeated = _takes_turns(settings.repeat_shares, epoch, f"repeat {settings.seed}")
    return [
        s
        for s in joined
        if (s.claims or s.sampled in CHOSEN_AS_HARD or empty(s)) and (s.round == newest or repeated(s))
    ]


def _takes_turns(shares: Sequence[float], epoch: int, seed: str) -> Callable[[LabelledSentence], bool]:
    """Each sentence has a fixed place on a circle, and each epoch takes the next arc, so none is left out for long."""
    if not shares:
        return lambda _: True
    *earlier, share = (shares[min(place, len(shares) - 1)] for place in range(epoch + 1))
    start = sum(earlier)
    return lambda sentence: (_hash(f"{seed} {sentence.id}") / 2**256 - start) % 1 < share


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest())
