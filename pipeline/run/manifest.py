"""manifest.json: what a run holds and how it was made. docs/mining.md describes each key."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from causemine.graph.layout import (
    FORMAT_VERSION,
)
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.inputs import InputFile

_HEAD_KEYS = ("complete", "model", "options", "counts", "timings")
_FILE_KEYS = [key.name for key in fields(InputFile)]


@dataclass(slots=True)
class Entry:
    """An input of the run, and what came of it."""

    file: InputFile
    shard: str
    documents: int = 0
    rejects: int = 0
    problem: str | None = None  # why it could not be mined to its end, or at all


@dataclass(frozen=True, slots=True)
class Shard:
    """One file, or a group of small ones, that is read as one stream and cut into work units."""

    grouped: bool
    unit_size: int
    reading: dict[str, Any]  # the options that its files were read with
    version: str  # of the causemine that cut it


@dataclass
class Manifest:
    model: dict[str, Any]  # name, hash, gate
    options: dict[str, Any] = field(default_factory=dict)  # min_confidence, aliases, base_iri
    complete: bool = False
    counts: dict[str, int] = field(default_factory=dict)
    timings: dict[str, dict[str, float]] = field(default_factory=dict)
    shards: dict[str, Shard] = field(default_factory=dict)
    inputs: list[Entry] = field(default_factory=list)

    def entries_by_shard(self) -> dict[str, list[Entry]]:
        """In the order of their paths, so that the tables' order does not depend on the run's history."""
        shards: dict[str, list[Entry]] = {}
        for entry in sorted(self.inputs, key=lambda entry: entry.file.path):
            shards.setdefault(entry.shard, []).append(entry)
        return shards

    @property
    def kept_fields(self) -> list[str]:
        return sorted({name for shard in self.shards.values() for name in shard.reading["keep_fields"]})

    def to_json(self) -> bytes:
        head: dict[str, Any] = {"generator": "causemine", "format_version": FORMAT_VERSION}
        head |= {key: getattr(self, key) for key in _HEAD_KEYS}
        # One line for each shard and input: there can be many thousands, and indenting is slow.
        shards = ",\n".join(f'    "{name}": {json.dumps(asdict(shard))}' for name, shard in self.shards.items())
        inputs = ",\n".join(f"    {json.dumps(_flatten(entry))}" for entry in self.inputs)
        start = json.dumps(head, indent=2).removesuffix("\n}")
        return f'{start},\n  "shards": {{\n{shards}\n  }},\n  "inputs": [\n{inputs}\n  ]\n}}\n'.encode()


def parse_manifest(content: bytes, path: str) -> Manifest:
    try:
        stored = json.loads(content)
        if stored["format_version"] > FORMAT_VERSION:
            raise PipelineError(f"{path} was written by a newer causemine: upgrade to use this run")
        return Manifest(
            **{key: stored[key] for key in _HEAD_KEYS},
            shards={name: Shard(**shard) for name, shard in stored["shards"].items()},
            inputs=[Entry(InputFile(*(entry.pop(key) for key in _FILE_KEYS)), **entry) for entry in stored["inputs"]],
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise PipelineError(f"{path} is damaged ({error!r:.100}): restore it, or mine again with --overwrite") from None


def _flatten(entry: Entry) -> dict[str, Any]:
    outcome = {key: getattr(entry, key) for key in ("shard", "documents", "rejects", "problem")}
    return {key: getattr(entry.file, key) for key in _FILE_KEYS} | outcome
