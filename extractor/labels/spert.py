"""SpERT's JSON: tokens, entities as ranges of them, and relations between entities."""

from itertools import accumulate
from typing import Any

from causemine.extractor.claim import SIDES


def spert_to_claims(record: dict[str, Any]) -> dict[str, Any]:
    """The record in the claims format. Its text is the tokens with a space between them."""
    tokens, entities = record["tokens"], record["entities"]
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    claims, related = [], set()
    for relation in record["relations"]:
        if not all(0 <= relation[end] < len(entities) for end in ("head", "tail")):
            raise ValueError(f"the relation {relation} points past the {len(entities)} entities")
        related |= {relation["head"], relation["tail"]}
        head, tail = entities[relation["head"]], entities[relation["tail"]]
        sides = (tail, head) if (head["type"].lower(), tail["type"].lower()) == SIDES[::-1] else (head, tail)
        for entity in sides:
            if not 0 <= entity["start"] < entity["end"] <= len(tokens):
                raise ValueError(f"the entity {entity} is empty or outside the {len(tokens)} tokens")
        claims.append({side: (starts[e["start"]], starts[e["end"]] - 1) for side, e in zip(SIDES, sides, strict=True)})
    if len(related) < len(entities):
        raise ValueError("an entity stands in no relation: link each cause to its effect")
    return {"text": " ".join(tokens), "claims": claims}
