"""Dividing a run's units into stretches, each of which one worker turns into rows of the public tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from causemine.pipeline.run.manifest import Manifest
from causemine.pipeline.run.units import Committed, UnitName

# In claims. Enough stretches to share among workers, and never so many that their files swamp the storage.
SMALLEST_STRETCH, LARGE_STRETCH, FEW_STRETCHES, MOST_STRETCHES = 2_000, 200_000, 8, 1024
BYTES_PER_CLAIM = 1000


@dataclass(frozen=True)
class Stretch:
    number: int
    chains: list[list[UnitName]]  # the units of a chain share a long document
    sources: dict[str, list[str]]  # by shard, the files that still count. A group's others were changed or pruned


def make_stretches(manifest: Manifest, committed: Committed) -> list[Stretch]:
    """At least one. They depend on the units alone, and so does the division of a table into files."""
    sources = {shard: [e.file.source for e in entries] for shard, entries in manifest.entries_by_shard().items()}
    chains = [chain for shard in sources for chain in _chains(committed.of(shard))]
    total = sum(map(_weight, chains))
    wanted = max(SMALLEST_STRETCH, min(total / FEW_STRETCHES, LARGE_STRETCH), total / MOST_STRETCHES)
    stretches, weight = [Stretch(0, [], {})], 0.0
    for chain in chains:
        if weight >= wanted * len(stretches):
            stretches.append(Stretch(len(stretches), [], {}))
        stretches[-1].chains.append(chain)
        stretches[-1].sources[chain[0].shard] = sources[chain[0].shard]
        weight += _weight(chain)
    return stretches


def _chains(units: list[UnitName]) -> Iterator[list[UnitName]]:
    starts = [place for place, unit in enumerate(units) if not unit.joined]
    return (units[start:end] for start, end in zip(starts, [*starts[1:], len(units)], strict=True))


def _weight(chain: list[UnitName]) -> float:
    return sum(unit.candidates + unit.input_bytes / BYTES_PER_CLAIM for unit in chain)
