"""The seven tags, and the way between them and spans of words."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from causemine.extractor.claim import Span
from causemine.extractor.tokens import Ints

TAGS = ("O", "B-C", "I-C", "B-E", "I-E", "B-Emb", "I-Emb")


class Role(IntEnum):
    """Bit flags, so an embedded span is a cause and an effect. A role's tags are 2r - 1 (B) and 2r (I)."""

    CAUSE = 1
    EFFECT = 2
    EMBEDDED = 3


def roles_of(pairs: Iterable[tuple[Span, Span]]) -> dict[Span, Role]:
    flags: dict[Span, int] = {}
    for cause, effect in pairs:
        flags[cause] = flags.get(cause, 0) | Role.CAUSE
        flags[effect] = flags.get(effect, 0) | Role.EFFECT
    return {span: Role(flags[span]) for span in sorted(flags)}


def spans_to_tags(roles: dict[Span, Role], words: int) -> Ints:
    """Tags cannot overlap, so of two spans that do the earlier is kept."""
    tags = np.zeros(words, dtype=np.int64)
    for (start, end), role in roles.items():
        if not tags[start:end].any():
            tags[start:end] = 2 * role
            tags[start] -= 1
    return tags


def tags_to_spans(tags: Ints) -> Ints:
    """From well-formed tags [rows, words], O where padded, to spans [n, 4] as (row, start, end, role) in order."""
    continues = np.zeros(tags.shape, dtype=bool)
    continues[:, :-1] = (tags[:, 1:] > 0) & (tags[:, 1:] % 2 == 0)
    rows, starts = np.nonzero(tags % 2)
    lasts = np.nonzero((tags > 0) & ~continues)[1]
    return np.stack([rows, starts, lasts + 1, (tags[rows, starts] + 1) // 2], axis=1)


def candidate_pairs(spans: Ints) -> tuple[Ints, Ints]:
    """Indices into `spans` of every possible cause and effect that share a row."""
    rows, roles = spans[:, 0], spans[:, 3]
    first, sizes = np.searchsorted(rows, rows), np.bincount(rows)[rows]
    causes = np.repeat(np.arange(len(spans)), sizes)
    effects = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes - first, sizes)
    possible = (causes != effects) & (roles[causes] & Role.CAUSE > 0) & (roles[effects] & Role.EFFECT > 0)
    return causes[possible], effects[possible]
