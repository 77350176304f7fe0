"""Several networks of one recipe read each sentence, and the majority decides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from causemine.extractor.claim import Claim


def vote(ballots: Sequence[Sequence[Claim]]) -> list[Claim]:
    """The claims that most voters found. Confidence is the voters' mean, with 0 from any that did not find it."""
    confidences: dict[Claim, list[float]] = defaultdict(list)
    for claims in ballots:
        for claim in claims:
            confidences[replace(claim, confidence=1.0)].append(claim.confidence)
    return [
        replace(claim, confidence=round(sum(given) / len(ballots), 4))
        for claim, given in confidences.items()
        if 2 * len(given) > len(ballots)
    ]
