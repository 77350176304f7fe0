"""The claims format. Every other format is turned into its records."""

from typing import Any

from causemine.extractor.claim import RELATIONS, SIDES, STATUSES, Claim, LabelledSentence, Span


def parse_sentence(record: dict[str, Any], default_id: str) -> LabelledSentence:
    if not isinstance(text := record["text"], str):
        raise ValueError("text must be a string")
    claims = tuple(parse_claim(text, claim) for claim in record["claims"])
    name, corpus = str(record.get("id", default_id)), str(record.get("corpus", "unnamed"))
    sampled, round_ = str(record.get("sampled", "")), max(int(record.get("round", 0)), 0)
    return LabelledSentence(name, corpus, text, claims, sampled, round_)


def parse_claim(text: str, claim: dict[str, Any]) -> Claim:
    cause, effect = (Span(*claim[side]) for side in SIDES)
    for span in (cause, effect):
        if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
            raise ValueError(f"the span {list(span)} is blank or outside the text's {len(text)} characters")
    relation, status, vague = claim.get("relation", "causes"), claim.get("status", "asserted"), claim.get("vague", ())
    for value, choices in ((relation, RELATIONS), (status, STATUSES), *((side, SIDES) for side in vague)):
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
    return Claim(text, cause, effect, relation, status, vague=tuple(vague))
