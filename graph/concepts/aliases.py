"""A user's own names for concepts."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Aliases:
    concepts: dict[str, str] = field(default_factory=dict)  # normalised wording -> concept
    labels: dict[str, str] = field(default_factory=dict)  # concept -> its preferred name as written
    iris: dict[str, list[str]] = field(default_factory=dict)  # concept -> IRIs


def parse_aliases(content: bytes, name: str = "the alias file") -> Aliases:
    raise NotImplementedError
