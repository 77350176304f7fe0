"""Sharing work units among workers.

A compressed file cannot be entered midway, but reading is hundreds of times as fast as tagging. So all who work on
a file read it from its start, and each tags only some of its units.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from causemine.pipeline.documents import ReadOptions
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.tagging.cutting import Cut, cut_units

MAX_LANES = 32  # past this, the repeated reading costs a fifth of the tagging
UNITS_PER_LANE = 4
TASKS_WANTED = 2000


@dataclass(frozen=True)
class Pending:
    """A shard that is not finished."""

    name: str
    files: list[InputFile]
    unit_size: int
    committed: frozenset[int]

    @property
    def weight(self) -> int:
        return sum(file.weight for file in self.files)

    @property
    def shareable(self) -> bool:
        """Two readers of a group would disagree about every later cut if one of them met a passing fault."""
        return len(self.files) == 1

    def cuts(self, options: ReadOptions) -> Iterator[Cut]:
        return (cut for cut in cut_units(self.files, options, self.unit_size) if cut.number not in self.committed)


@dataclass(frozen=True)
class Lane:
    """A cluster's task: every n-th unit of one shard."""

    shard: Pending
    lane: int
    lanes: int

    def cuts(self, options: ReadOptions) -> Iterator[tuple[str, Cut]]:
        return ((self.shard.name, cut) for cut in self.shard.cuts(options) if cut.number % self.lanes == self.lane)

    def split(self, parts: int) -> list["Lane"]:
        parts = parts if self.shard.shareable else 1
        return [replace(self, lane=self.lane + part * self.lanes, lanes=self.lanes * parts) for part in range(parts)]


@dataclass(frozen=True)
class Sweep:
    """A local worker's task: whatever no other has taken. Beam's local runner deals work out once and for all."""

    shards: list[Pending]  # the largest first
    board: str  # a folder in which a worker takes something by creating its file

    def cuts(self, options: ReadOptions) -> Iterator[tuple[str, Cut]]:
        # Each starts on files of its own, and joins the others on theirs only when none is left.
        for shard in self.shards:
            if self._take(shard.name):
                yield from self._untaken(shard, options)
        for shard in reversed(self.shards):
            if shard.shareable and not self._all_taken(shard):
                yield from self._untaken(shard, options)

    def split(self, parts: int) -> list["Sweep"]:
        return [self] * parts

    def _untaken(self, shard: Pending, options: ReadOptions) -> Iterator[tuple[str, Cut]]:
        for cut in shard.cuts(options):
            if self._take(f"{shard.name}-{cut.number}"):
                if cut.last:
                    self._take(f"{shard.name}-end")
                yield shard.name, cut
            elif self._all_taken(shard):
                return

    def _all_taken(self, shard: Pending) -> bool:
        return Path(self.board, f"{shard.name}-end").exists()

    def _take(self, name: str) -> bool:
        try:
            Path(self.board, name).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


Task = Lane | Sweep


def make_lanes(shards: list[Pending]) -> list[Lane]:
    total, lanes = sum(shard.weight for shard in shards), []
    for shard in shards:
        task_size = max(UNITS_PER_LANE * shard.unit_size, total // TASKS_WANTED)
        lanes += Lane(shard, 0, 1).split(min(-(-shard.weight // task_size), MAX_LANES))
    return lanes
