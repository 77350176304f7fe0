"""Committed work units. Each is one file, so that it is there whole or not at all.

Its name tells all that resuming, progress and planning need, so that a listing replaces opening every file.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from causemine.pipeline import storage

_NAME = re.compile(r"(\w+)/(\d+)-(\d+)b-(\d+)c(-joined)?(-last)?\.parquet")


class UnitName(NamedTuple):
    shard: str
    number: int
    input_bytes: int  # about how much of the input it stands for
    candidates: int  # claims of any confidence
    joined: bool  # it goes on with the last document of the unit before
    last: bool

    def __str__(self) -> str:
        flags = "-joined" * self.joined + "-last" * self.last
        return f"{self.shard}/{self.number:06d}-{self.input_bytes}b-{self.candidates}c{flags}.parquet"


@dataclass(frozen=True)
class Committed:
    """What a run's folder of units holds at one moment."""

    shards: dict[str, dict[int, UnitName]]
    files: list[str]

    def of(self, shard: str) -> list[UnitName]:
        """In order, and up to the one that ends the shard."""
        units = sorted(self.shards.get(shard, {}).values())
        return units[: next((place + 1 for place, unit in enumerate(units) if unit.last), len(units))]

    def finished(self, shard: str) -> bool:
        units = self.of(shard)
        return bool(units) and units[-1].last and units[-1].number == len(units) - 1

    def input_bytes(self, shards: Iterable[str]) -> int:
        return sum(unit.input_bytes for shard in shards for unit in self.of(shard))


def list_units(folder: str) -> Committed:
    files = storage.list_files(folder)
    shards: dict[str, dict[int, UnitName]] = {}
    for parts in filter(None, map(_NAME.fullmatch, files)):
        unit = UnitName(parts[1], int(parts[2]), int(parts[3]), int(parts[4]), bool(parts[5]), bool(parts[6]))
        units = shards.setdefault(unit.shard, {})
        # A passing fault can end a file early for one attempt and not for the next.
        if unit.number not in units or units[unit.number].last:
            units[unit.number] = unit
    return Committed(shards, files)
