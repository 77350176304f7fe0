"""What a run holds already, and what a job has to add."""

import os
import uuid
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from causemine.pipeline.errors import PipelineError
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.run.manifest import Entry, Manifest, Shard
from causemine.pipeline.run.units import Committed

# In characters. Small units even out the load and lose little to a kill; large ones keep a huge run's files few.
SMALLEST_UNIT, LARGEST_UNIT, UNITS_WANTED = 200_000, 4_000_000, 256


def plan(
    manifest: Manifest, committed: Committed, files: list[InputFile], reading: dict[str, Any], *, prune: bool
) -> set[str]:
    """Bring the manifest's inputs and shards up to date, and give the names of the unit files that still hold."""
    release = version("causemine")
    earlier = {entry.file.path: entry for entry in manifest.inputs}
    finished = {name for name in manifest.shards if committed.finished(name)}
    kept: list[Entry] = []
    fresh: list[InputFile] = []
    retried: set[str] = set()
    for file in files:
        entry = earlier.pop(file.path, None)
        known = entry and file.same_content(entry.file)
        file = replace(file, sha256=entry.file.sha256) if entry and known else file.hashed()
        if entry is None or not _covers(entry.file, file, prune) or manifest.shards[entry.shard].reading != reading:
            fresh.append(file)
            continue
        shard, done = manifest.shards[entry.shard], entry.shard in finished
        if not done and entry.file.limit != file.limit:
            raise _unfinished(file)
        # Another release may cut other units. And what stopped a file last time may have been put right since.
        if (entry.problem or not done) and (shard.version != release or _restarts(entry, shard)):
            fresh.append(replace(file, limit=entry.file.limit))
            continue
        if entry.problem:
            retried.add(entry.shard)
        kept.append(replace(entry, file=replace(file, limit=entry.file.limit), problem=None))
    if not prune:
        kept += _staying(list(earlier.values()), fresh, finished)

    manifest.inputs = kept
    manifest.shards = {entry.shard: manifest.shards[entry.shard] for entry in kept}
    valid = {
        str(unit)
        for name, shard in manifest.shards.items()
        if name in finished or not shard.grouped  # a group may have lost a file, and is quickly done again
        for unit in committed.of(name)
        if not (unit.last and name in retried)
    }
    unit_size = unit_size_for(fresh)
    for group in _groups(fresh, unit_size):
        name = uuid.uuid4().hex[:16]  # never reused, so that a straggler of a killed job can do no harm
        manifest.shards[name] = Shard(len(group) > 1, unit_size, reading, release)
        manifest.inputs += (Entry(file, name) for file in group)
    manifest.inputs.sort(key=lambda entry: entry.file.path)
    return valid


def unit_size_for(files: list[InputFile]) -> int:
    return min(max(sum(file.weight for file in files) // UNITS_WANTED, SMALLEST_UNIT), LARGEST_UNIT)


def _covers(mined: InputFile, wanted: InputFile, prune: bool) -> bool:
    """A trial with --limit takes no documents away, unless with --prune."""
    more = wanted.limit is not None and (mined.limit is None or wanted.limit < mined.limit)
    return (mined.limit == wanted.limit or (more and not prune)) and mined.same_content(wanted)


def _unfinished(file: InputFile) -> PipelineError:
    return PipelineError(
        f"the run has not finished {file.source}: give the earlier command again, "
        "or pass --prune to keep only what this one names"
    )


def _restarts(entry: Entry, shard: Shard) -> bool:
    """A file that broke off midway keeps the units before the break, unless it shares them with other files."""
    return bool(entry.problem) and (shard.grouped or not entry.documents)


def _staying(unnamed: list[Entry], fresh: list[InputFile], finished: set[str]) -> Iterator[Entry]:
    """Earlier inputs that this job does not name, less those that it names by a new path.

    Such a file's limit is widened in `fresh`, so that a trial with --limit takes no documents away.
    """
    places = {file.sha256: place for place, file in enumerate(fresh) if file.sha256}
    for entry in unnamed:
        path, place = entry.file.path, places.get(entry.file.sha256 or "")
        if place is not None and (not os.path.exists(path) or os.path.samefile(path, fresh[place].path)):  # noqa: PTH110, PTH121
            limits = [entry.file.limit or 0, fresh[place].limit or 0]
            fresh[place] = replace(fresh[place], limit=max(limits) if all(limits) else None)
            continue
        if entry.shard not in finished:
            raise _unfinished(entry.file)
        yield entry


def _groups(files: list[InputFile], unit_size: int) -> Iterator[list[InputFile]]:
    """Large files alone, and small ones together until they about fill a unit."""
    group: list[InputFile] = []
    weight = 0
    for file in sorted(files, key=lambda file: file.path):
        if file.weight > unit_size // 2:
            yield [file]
            continue
        if weight + file.weight > unit_size:
            yield group
            group, weight = [], 0
        group.append(file)
        weight += file.weight
    if group:
        yield group
