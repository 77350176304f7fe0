"""tag2triplet: which tagged causes go with which effects.

The paper tries every combination of pairs. Its rules are linear constraints on the choice of pairs, so an integer
program finds the same best combination in milliseconds.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np

from causemine.extractor.claim import Span
from causemine.extractor.scheme.tags import Role

COMMAS = frozenset({",", ";"})
SEPARATORS = COMMAS | {"and", "or", "nor", "plus", "also"}
NEVER_CONNECTIVES = COMMAS | {"and", "plus", "also", "to", "then", "of"}

Pair = tuple[int, int]
Constraint = tuple[float, float, dict[Pair, int]]  # least and greatest value of a weighted sum of chosen pairs


class Gap(NamedTuple):
    """All that the rules ask about the words between two neighbouring spans."""

    comma: bool
    separates: bool
    new_clause: bool
    forbids_pair: bool

    @classmethod
    def of(cls, words: Sequence[str]) -> "Gap":
        words = [word.lower() for word in words]
        return cls(
            comma=not COMMAS.isdisjoint(words),
            separates=not SEPARATORS.isdisjoint(words),
            new_clause=any(words[at] == "," and words[at + 1] in ("and", "or") for at in range(len(words) - 1)),
            forbids_pair=len(words) == 1 and words[0] in NEVER_CONNECTIVES,
        )


def tag2triplet(words: Sequence[str], spans: Sequence[Span], roles: Sequence[int]) -> tuple[Pair, ...]:
    """Pair a sentence's spans of words, given in order, as (index of the cause, index of the effect).

    >>> words = "Rain causes floods , which cause damage".split()
    >>> tag2triplet(words, [Span(0, 1), Span(2, 3), Span(6, 7)], [Role.CAUSE, Role.EMBEDDED, Role.EFFECT])
    ((0, 1), (1, 2))
    """
    gaps = tuple(Gap.of(words[left.end : right.start]) for left, right in pairwise(spans))
    return _pair_up(tuple(roles), gaps)


@lru_cache(maxsize=4096)
def _pair_up(roles: tuple[int, ...], gaps: tuple[Gap, ...]) -> tuple[Pair, ...]:
    causes, effects = ([at for at, role in enumerate(roles) if role & side] for side in (Role.CAUSE, Role.EFFECT))
    two_runs = Role.EMBEDDED not in roles and len(list(groupby(roles))) == 2
    if two_runs and any(all(gaps[at].separates for at in run[:-1]) for run in (causes, effects)):
        return tuple(product(causes, effects))
    pairs = [
        (cause, effect)
        for cause, effect in product(causes, effects)
        if abs(cause - effect) > 1 or (cause != effect and not gaps[min(cause, effect)].forbids_pair)
    ]
    if not pairs:
        return ()
    constraints: list[Constraint] = [(1, np.inf, {(cause, effect): 1 for effect in effects}) for cause in causes]
    constraints += [(1, np.inf, {(cause, effect): 1 for cause in causes}) for effect in effects]
    if Role.EMBEDDED in roles:
        constraints += _sharing_rules(roles, gaps)
    return _cheapest(pairs, constraints, len(roles))


def _sharing_rules(roles: Sequence[int], gaps: Sequence[Gap]) -> Iterator[Constraint]:
    everyone = range(len(roles))
    stretch = np.cumsum([0, *(gap.separates for gap in gaps)])
    rivals = [list(spans) for _, spans in groupby(everyone, key=stretch.__getitem__)]
    coordinated = []
    for at, gap in enumerate(gaps):
        if roles[at] == roles[at + 1] and gap.separates:
            if not (at and roles[at - 1] == Role.EMBEDDED and not gaps[at - 1].comma):
                coordinated.append(at)
            elif gap.new_clause:
                rivals.append([at, at + 1])
    for partner, way in product(everyone, (1, -1)):
        with_partner = [(partner, span) if way == 1 else (span, partner) for span in everyone]
        yield from ((0, 1, {with_partner[span]: 1 for span in spans}) for spans in rivals if len(spans) > 1)
        yield from ((0, 0, {with_partner[at]: 1, with_partner[at + 1]: -1}) for at in coordinated)


def _cheapest(pairs: Sequence[Pair], constraints: Sequence[Constraint], spans: int) -> tuple[Pair, ...]:
    """The fewest pairs, and among those the shortest, that meet the constraints; none if there are no such."""
    import highspy  # most sentences never get here

    solver = highspy.Highs()
    solver.silent()
    for option, value in (("threads", 1), ("mip_rel_gap", 0.0), ("mip_heuristic_run_feasibility_jump", False)):
        solver.setOptionValue(option, value)
    count, column = len(pairs), {pair: index for index, pair in enumerate(pairs)}
    columns = np.arange(count, dtype=np.int32)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, columns, np.array([count * spans + abs(a - b) for a, b in pairs], dtype=float))
    solver.changeColsIntegrality(count, columns, np.ones(count, dtype=np.uint8))
    for least, greatest, weights in constraints:
        used = [pair for pair in weights if pair in column]
        if used or least > 0:
            indices = np.array([column[pair] for pair in used], dtype=np.int32)
            solver.addRow(least, greatest, len(used), indices, np.array([weights[pair] for pair in used], dtype=float))
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return ()
    return tuple(pair for pair, chosen in zip(pairs, solver.getSolution().col_value, strict=True) if chosen > 0.5)
