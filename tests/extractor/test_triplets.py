import random
import re
from itertools import combinations, groupby, product

import pytest

from causemine.extractor.claim import Span
from causemine.extractor.labels import read_labels
from causemine.extractor.scheme.tags import Role, roles_of
from causemine.extractor.scheme.triplets import tag2triplet

ROLES = {"C": Role.CAUSE, "E": Role.EFFECT, "M": Role.EMBEDDED}


def pair_up(sketch):
    """In a sketch, C, E and M stand for a cause, an effect and an embedded span."""
    words = sketch.split()
    places = [at for at, word in enumerate(words) if word in ROLES]
    return set(tag2triplet(words, [Span(at, at + 1) for at in places], [ROLES[words[at]] for at in places]))


def brute_force(roles, gaps):
    """Every best pairing, found as the paper does it: by trying each combination against each rule."""

    def parted(one, other):
        return any(word in ("and", "or", ",") for gap in gaps[one:other] for word in gap.split())

    causes, effects = ([at for at, role in enumerate(roles) if role != other] for other in "EC")
    two_runs = "M" not in roles and len(list(groupby(roles))) == 2
    if two_runs and any(all(parted(at, at + 1) for at in run[:-1]) for run in (causes, effects)):
        return [set(product(causes, effects))]

    def valid(pairs):
        if {cause for cause, _ in pairs} != set(causes) or {effect for _, effect in pairs} != set(effects):
            return False
        partners = [{(pair[0] == at, sum(pair) - at) for pair in pairs if at in pair} for at in range(len(roles))]
        for one, other in combinations(range(len(roles)), 2) if "M" in roles else ():
            shared = partners[one] & partners[other]
            if shared and not parted(one, other):
                return False
            if other == one + 1 and roles[one] == roles[other] and parted(one, other):
                if one and roles[one - 1] == "M" and "," not in gaps[one - 1]:
                    if shared and gaps[one] in (", and", ", or"):
                        return False
                elif partners[one] != partners[other]:
                    return False
        return True

    options = [
        (cause, effect)
        for cause, effect in product(causes, effects)
        if cause != effect and not (abs(cause - effect) == 1 and gaps[min(cause, effect)] in (",", "and", "of"))
    ]
    for size in range(1, len(options) + 1):
        if found := [set(pairs) for pairs in combinations(options, size) if valid(pairs)]:
            lengths = [sum(abs(cause - effect) for cause, effect in pairs) for pairs in found]
            return [pairs for pairs, length in zip(found, lengths, strict=True) if length == min(lengths)]
    return [set()]


@pytest.mark.parametrize(
    ("sketch", "expected"),
    [
        ("C and C", set()),
        ("C and C cause E , E", {(0, 2), (0, 3), (1, 2), (1, 3)}),
        ("M caused by C results in E", {(1, 0), (0, 2)}),
        ("C causes E and C causes E", {(0, 1), (2, 3)}),
        ("C causes M , which causes E and E", {(0, 1), (1, 2), (1, 3)}),
    ],
)
def test_known_pairings(sketch, expected):
    assert pair_up(sketch) == expected


def test_agrees_with_brute_force():
    draw, paired = random.Random(0), 0
    for _ in range(600):
        roles = draw.choices("CEM", [3, 3, 1], k=draw.randint(1, 6))
        if roles.count("M") > 2:
            continue
        gaps = draw.choices(["causes", "causes", "and", ",", ", and", "or", "of", ", which causes"], k=len(roles))
        sketch = " ".join(f"{role} {gap}" for role, gap in zip(roles, gaps, strict=True))
        pairs = pair_up(sketch)
        assert pairs in brute_force(roles, gaps), sketch
        paired += bool(pairs)
    assert paired > 200


def test_thirty_spans_are_within_reach():
    assert pair_up(" and ".join(["C causes E"] * 15)) == {(at, at + 1) for at in range(0, 30, 2)}
    chains = pair_up(" ; ".join(["C causes M causing E"] * 10))
    assert chains == {(at, at + 1) for at in range(30) if at % 3 != 2}


def test_recovers_the_scite_test_triplets_from_correct_tags(shared_data):
    labelled = recovered = 0
    for sentence in read_labels(shared_data / "benchmarks/scite/test-corpus.xml"):
        truth = {(claim.cause_span, claim.effect_span) for claim in sentence.claims}
        roles, words = roles_of(truth), list(re.finditer(r"\w+|[^\w\s]", sentence.text))
        spans = list(roles)
        in_words = [Span(sum(w.end() <= a for w in words), sum(w.start() < b for w in words)) for a, b in spans]
        pairs = tag2triplet([word[0] for word in words], in_words, list(roles.values()))
        labelled += len(truth)
        recovered += len(truth & {(spans[cause], spans[effect]) for cause, effect in pairs})
    assert labelled == 296
    assert recovered >= 294
