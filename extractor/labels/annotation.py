"""One Label Studio annotation: spans, and arrows between them, each of which is a claim."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from causemine.extractor.claim import RELATIONS, SIDES, STATUSES, Claim
from causemine.extractor.labels.claims import parse_claim

Result = dict[str, Any]

FILLED_IN = "causemine-"  # starts the id of each span that `causemine export` writes
VAGUE = {f"vague {side}": side for side in SIDES}
ARROW_LABELS = (*RELATIONS, *STATUSES, *VAGUE)


class Annotation(NamedTuple):
    claims: tuple[Claim, ...]
    ignored: set[str]


class _Region(NamedTuple):
    span: tuple[int, int]
    words: str
    labels: set[str]


def read_annotation(text: str, results: Sequence[Result]) -> Annotation:
    regions: dict[str, _Region] = {}
    for number, result in enumerate(results):
        if result["type"] == "labels":
            # A span has one result for each <Labels> tag that marks it.
            region = regions.setdefault(result.get("id", str(number)), _region(text, result["value"]))
            region.labels.update(label.lower() for label in result["value"].get("labels", ()))
    arrows = [result for result in results if result["type"] == "relation"]
    claims = {parse_claim(text, _claim(arrow, regions)) for arrow in arrows}

    ignored = {f"results of type {r['type']!r}" for r in results if r["type"] not in ("labels", "relation")}
    ignored |= {f"the span label {label!r}" for r in regions.values() for label in r.labels - {*SIDES, "both"}}
    linked = {span for claim in claims for span in (claim.cause_span, claim.effect_span)}
    for name, region in regions.items():
        if region.span not in linked:
            # Ours came with an arrow, so someone has rejected the claim. Any other may be a claim half drawn.
            if not name.startswith(FILLED_IN):
                raise ValueError(f"{region.words!r} has no arrow, so link it or delete it")
            ignored.add("filled-in spans whose arrows were deleted")
    in_order = sorted(claims, key=lambda c: (c.cause_span, c.effect_span, c.relation, c.status, c.vague))
    return Annotation(tuple(in_order), ignored)


def stands_in(text: str, value: Result) -> bool:
    """Whether a span's offsets lead to its words. Those have a line break as backslash and n, or are not saved."""
    if not 0 <= value["start"] < value["end"] <= len(text):
        return False
    words = text[value["start"] : value["end"]]
    return re.sub(r"\s|\\n", "", words) == re.sub(r"\s|\\n", "", value.get("text") or words)


def _region(text: str, value: Result) -> _Region:
    start, end = value["start"], value["end"]
    if not stands_in(text, value):
        raise ValueError(
            f"the span {value.get('text') or ''!r} is not at code points {start} to {end}, so mark it again"
        )
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return _Region((start, start + len(words.strip())), words.strip(), set())


def _claim(arrow: Result, regions: dict[str, _Region]) -> dict[str, Any]:
    if not {arrow["from_id"], arrow["to_id"]} <= regions.keys():
        raise ValueError("an arrow does not join two spans of a <Labels> tag")
    cause, effect = regions[arrow["from_id"]], regions[arrow["to_id"]]
    if (direction := arrow.get("direction", "right")) == "left":
        cause, effect = effect, cause
    name = f"the arrow from {cause.words!r} to {effect.words!r}"
    if direction not in ("left", "right"):
        raise ValueError(f"{name} points both ways, so draw one arrow for each way that is meant")
    if cause.span == effect.span:
        raise ValueError(f"{name} ends where it starts")
    if (cause.labels & {*SIDES}, effect.labels & {*SIDES}) == ({"effect"}, {"cause"}):
        raise ValueError(f"{name} runs from an effect to a cause, so turn it or relabel the spans")

    labels = {label.lower() for label in arrow.get("labels") or ()}
    if unknown := labels - {*ARROW_LABELS}:
        raise ValueError(f"{name} is labelled {min(unknown)!r}, which is not one of {', '.join(ARROW_LABELS)}")
    claim: dict[str, Any] = {"cause": cause.span, "effect": effect.span}
    for key, choices in (("relation", RELATIONS), ("status", STATUSES)):
        chosen = [choice for choice in choices if choice in labels]
        if len(chosen) > 1:
            raise ValueError(f"{name} is labelled {' and '.join(chosen)}, so choose one")
        if chosen:
            claim[key] = chosen[0]
    return claim | {"vague": [side for label, side in VAGUE.items() if label in labels]}
