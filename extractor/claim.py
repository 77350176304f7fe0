"""The claim, and the labelled sentence that models are trained and scored on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

RELATIONS = ("causes", "reduces", "affects")
STATUSES = ("asserted", "hedged", "denied")
SIDES = ("cause", "effect")


class Span(NamedTuple):
    """A half-open range: of code points in a claim, of words in the tagging scheme."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence's statement that one thing changes another. Spans count code points in `sentence`."""

    sentence: str
    cause_span: Span
    effect_span: Span
    relation: str = "causes"
    status: str = "asserted"
    confidence: float = 1.0
    vague: tuple[str, ...] = ()

    @property
    def cause(self) -> str:
        return self.sentence[slice(*self.cause_span)]

    @property
    def effect(self) -> str:
        return self.sentence[slice(*self.effect_span)]

    def to_label(self) -> dict[str, Any]:
        """The claim as the labelled-sentence format writes it."""
        return {
            "cause": list(self.cause_span),
            "effect": list(self.effect_span),
            "relation": self.relation,
            "status": self.status,
            "vague": list(self.vague),
            "confidence": self.confidence,
        }


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    id: str
    corpus: str
    text: str
    claims: tuple[Claim, ...]
    sampled: str = ""
    round: int = 0

    @property
    def letters(self) -> str:
        """Equal for two copies of a sentence, however they are spaced and cased."""
        return "".join(self.text.lower().split())
