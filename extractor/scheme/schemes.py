"""The tag sets that a network can be trained on. Each tag stands for one of SCITE's seven, and only some may follow."""

from dataclasses import dataclass

import numpy as np

from causemine.extractor.scheme.crf import FORBIDDEN, Transitions, viterbi
from causemine.extractor.scheme.tags import TAGS
from causemine.extractor.tokens import Bools, Floats, Ints


@dataclass(frozen=True)
class Scheme:
    """Tag 0 is an O, and pads a row."""

    plain: Ints  # each tag's place in TAGS
    opens: Bools
    follows: Bools  # [from, to]
    closes: Bools

    def __len__(self) -> int:
        return len(self.plain)

    @property
    def roles(self) -> Ints:
        return (self.plain + 1) // 2

    @property
    def continues(self) -> Bools:
        return (self.plain > 0) & (self.plain % 2 == 0)

    def constrain(self, *scores: Floats) -> Transitions:
        """A CRF's start, between and end scores, or none for a softmax, with the moves that are not allowed barred."""
        allowed = (self.opens, self.follows, self.closes)
        pairs = zip(allowed, scores or [np.zeros(1, np.float32)] * len(allowed), strict=True)
        return Transitions(*(np.where(mask, score, FORBIDDEN).astype(np.float32) for mask, score in pairs))

    def encode(self, tags: Ints, mask: Bools) -> Ints:
        """The allowed path that comes closest to the seven tags. With no Emb, an embedded span is a cause."""
        if TAGS.index("B-Emb") not in self.plain:
            tags = np.where(tags >= TAGS.index("B-Emb"), tags - TAGS.index("B-Emb") + TAGS.index("B-C"), tags)
        return viterbi(np, (tags[:, :, None] == self.plain).astype(np.float32), mask, self.constrain())


def _begin_inside(count: int) -> Scheme:
    tags = np.arange(count)
    opens, roles = (tags == 0) | (tags % 2 == 1), (tags + 1) // 2
    return Scheme(tags, opens, opens | (roles[:, None] == roles), np.ones(count, dtype=bool))


def _iobes() -> Scheme:
    """After the seven come each role's E and S."""
    plain = np.array([*range(len(TAGS)), 2, 1, 4, 3, 6, 5])
    unfinished = (np.arange(len(plain)) < len(TAGS)) & (plain > 0)
    opens, roles = (plain == 0) | (plain % 2 == 1), (plain + 1) // 2
    return Scheme(plain, opens, np.where(unfinished[:, None], ~opens & (roles[:, None] == roles), opens), ~unfinished)


def _one_pair() -> Scheme:
    """A tag also says which spans are past, so every path has one cause and one effect, or neither."""
    onward = {"O before": ["O before", "B-C first", "B-E first"], "O after": ["O after"]}
    for first, second in ("CE", "EC"):
        after_first = [f"O past-{first}", f"B-{second} second"]
        onward[f"O past-{first}"] = after_first
        for place in "BI":
            onward[f"{place}-{first} first"] = [f"I-{first} first", *after_first]
            onward[f"{place}-{second} second"] = [f"I-{second} second", "O after"]
    follows = np.array([[tag in following for tag in onward] for following in onward.values()])
    closes = np.array([tag.split()[1] in ("before", "second", "after") for tag in onward])
    return Scheme(np.array([TAGS.index(tag.split()[0]) for tag in onward]), follows[0], follows, closes)


SCHEMES = {
    "causality": _begin_inside(len(TAGS)),
    "general": _begin_inside(TAGS.index("B-Emb")),
    "iobes": _iobes(),
    "one-pair": _one_pair(),
}
