"""Counts that workers hand to the driver as files, because not every runner has metrics."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from causemine.pipeline import storage


@dataclass
class Report:
    seconds: Counter[str] = field(default_factory=Counter)
    documents: Counter[str] = field(default_factory=Counter)  # by source
    sentences: Counter[str] = field(default_factory=Counter)  # by source
    not_english: Counter[str] = field(default_factory=Counter)  # documents, by source
    rejects: Counter[str] = field(default_factory=Counter)  # by source
    filled: Counter[str] = field(default_factory=Counter)  # documents that have it, by kept field
    first_reason: dict[str, str] = field(default_factory=dict)  # by source
    damage: dict[str, str] = field(default_factory=dict)  # by source

    def problem(self, source: str) -> str | None:
        """Why a file was not mined to its end, or not at all."""
        mined, rejected = self.documents[source], self.rejects[source]
        if source in self.damage:
            return self.damage[source] + (f" (documents mined before that: {mined:,})" if mined else "")
        if rejected and not self.sentences[source]:
            reason = self.first_reason[source]
            return reason if rejected == 1 else f"nothing was mined; the first of {rejected:,} rejects: {reason}"
        return None

    def save(self, path: str) -> None:
        storage.write(path, json.dumps(vars(self)).encode(), durable=False)


def add_up(paths: Iterable[str]) -> Report:
    total = Report()
    for path in paths:
        for name, values in json.loads(storage.read(path)).items():
            sums = getattr(total, name)
            sums.update(values if isinstance(sums, Counter) else {k: v for k, v in values.items() if k not in sums})
    return total
