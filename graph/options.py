"""The choices that turn the tagger's output into a graph."""

from dataclasses import dataclass, field

from causemine.graph.concepts.aliases import Aliases
from causemine.graph.errors import GraphError
from causemine.graph.iris import DEFAULT_BASE_IRI, is_iri


@dataclass(frozen=True, slots=True)
class BuildOptions:
    min_confidence: float = 0.0
    aliases: Aliases = field(default_factory=Aliases)
    base_iri: str = DEFAULT_BASE_IRI

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise GraphError(f"--min-confidence {self.min_confidence} is out of range: give a number from 0 to 1")
        if not (self.base_iri.endswith(("/", "#", ":")) and is_iri(f"{self.base_iri}concept/a")):
            raise GraphError(
                f"--base-iri {self.base_iri!r} cannot start an IRI: give an absolute one that ends in /, # or a colon, "
                "such as https://example.org/causes/"
            )
