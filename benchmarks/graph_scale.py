"""Build and query a graph of synthetic claims through the real commands: python benchmarks/graph_scale.py"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from causemine.graph.schema import RELATIONS, TAGGED
from causemine.pipeline.inputs import InputFile
from causemine.pipeline.run.folder import locate, open_run
from causemine.pipeline.run.manifest import Entry, Manifest, Shard
from causemine.pipeline.run.settings import default_options
from causemine.pipeline.run.unit_files import FAULTS, PIECES, Unit, write_unit
from causemine.pipeline.run.units import UnitName

SOURCE = "synthetic.jsonl"
CLAIMS_PER_DOCUMENT = 10
CLAIMS_PER_UNIT = 10_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
WORDS = pa.array([a + b + c + "n" for a in SYLLABLES[::4] for b in SYLLABLES for c in SYLLABLES])


def join(*parts: object, by: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, by, null_handling="skip")


def pick(random: np.random.Generator, size: int, shares: dict[str, float]) -> pa.Array:
    return pa.array(list(shares)).take(random.choice(len(shares), size, p=list(shares.values())))


def zipf(random: np.random.Generator, size: int, ranks: int) -> np.ndarray:
    """Ranks from 1, each about as likely as its inverse."""
    return np.exp(random.random(size) * np.log(ranks + 1)).astype(np.int64)


def phrases(ranks: np.ndarray) -> pa.Array:
    """A concept for each rank. A rare one is a commoner one with a modifier, so that broader links form."""
    places = [(ranks // 40_000, ranks < 40_000), (ranks // 1000 % 40 + 2000, ranks < 1000), (ranks % 1000, None)]
    return join(*(WORDS.take(pa.array(word * 7919 % len(WORDS), mask=mask)) for word, mask in places), by=" ")


def synthetic_claims(first: int, size: int, ranks: int) -> pa.Table:
    random = np.random.default_rng(first)

    def wordings() -> pa.Array:
        return join(phrases(zipf(random, size, ranks)), pick(random, size, {"": 0.8, "s": 0.2}))

    cause = pc.utf8_capitalize(wordings())
    effect = join(pick(random, size, {"": 0.93, "increase in ": 0.04, "reduced ": 0.03}), wordings())
    filler = join(*(WORDS.take(zipf(random, size, len(WORDS) - 1)) for _ in range(14)), by=" ")
    numbers = np.arange(first, first + size)
    position, start = numbers // CLAIMS_PER_DOCUMENT + 1, numbers % CLAIMS_PER_DOCUMENT * 250
    name = pa.array(position).cast(pa.string())
    cause_end = start + pc.utf8_length(cause).to_numpy()
    columns = {
        "claim_id": np.frombuffer(random.bytes(12 * size).hex().encode(), "S24"),
        "source": pa.repeat(SOURCE, size),
        "doc_id": name,
        "position": position,
        "title": join("Document ", name),
        "url": join("https://example.org/", name),
        "sentence": join(cause, " leads to ", effect, ", ", filler, "."),
        "sentence_start": start,
        "cause": cause,
        "cause_start": start,
        "cause_end": cause_end,
        "effect": effect,
        "effect_start": cause_end + 10,
        "effect_end": cause_end + 10 + pc.utf8_length(effect).to_numpy(),
        "relation": pick(random, size, dict(zip(RELATIONS, (0.75, 0.17, 0.08), strict=True))),
        "status": pick(random, size, {"asserted": 0.8, "hedged": 0.16, "denied": 0.04}),
        "confidence": random.uniform(0.6, 1, size),
        "vague": pa.repeat(pa.scalar([], TAGGED.field("vague").type), size),
        "acronyms": pa.repeat(pa.scalar([], TAGGED.field("acronyms").type), size),
    }
    return pa.table(columns, TAGGED)


def write_tagged_run(path: Path, claims: int) -> None:
    """A run as `mine` leaves it before it builds the tables."""
    with open_run(locate(path), create=True) as run:
        for number, first in enumerate(range(0, claims, CLAIMS_PER_UNIT)):
            tagged = synthetic_claims(first, min(CLAIMS_PER_UNIT, claims - first), ranks=claims)
            same = {"sentences": CLAIMS_PER_DOCUMENT, "text_start": 0, "characters": 2500, "english": True}
            starts = tagged.take(np.arange(0, len(tagged), CLAIMS_PER_DOCUMENT))
            pieces = pa.Table.from_pylist([row | same for row in starts.to_pylist()], PIECES)
            name = UnitName("s", number, 0, len(tagged), joined=False, last=first + len(tagged) == claims)
            write_unit(run.private(f"units/{name}"), Unit(pieces, tagged, FAULTS.empty_table(), {}))
        shards = {"s": Shard(False, 1, {"keep_fields": [], "keep_text": False}, "0")}
        model, inputs = {"name": "synthetic", "hash": "", "gate": True}, [Entry(InputFile(SOURCE, 0, ""), "s")]
        run.save_manifest(Manifest(model, default_options(0.5), shards=shards, inputs=inputs))


def measure(name: str, *arguments: object) -> None:
    """Run a command, and print its time and the peak memory of all its processes together."""
    began, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with tempfile.TemporaryFile("w+") as output:
        line = [Path(sys.executable).with_name("causemine"), *arguments]
        command = psutil.Popen(line, stdout=output, stderr=subprocess.STDOUT)
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in (command, *command.children(True))))
            time.sleep(min(max((time.perf_counter() - began) / 50, 0.02), 0.2))
        seconds, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - cpu
        output.seek(0)
        lines = output.readlines()
    if command.returncode:
        sys.exit(f"{name} failed:\n{''.join(lines)}")
    print(f"{name:28}{seconds:8.2f} s{cpu:8.2f} CPU-s{peak / 1e9:7.2f} GB{len(lines):5} lines", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=5_000_000, help="each million needs about 1.5 GB of disk")
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the run")
    parser.add_argument("--sparql", action="store_true", help="also time a first and a second SPARQL query")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # where `sparql` keeps its store
        run = arguments.out or Path(folder, "run")
        write_tagged_run(run, arguments.claims)
        measure("build", "build", run)
        counts = json.loads((run / "manifest.json").read_text())["counts"]
        print(*(f"{counts[table]:,} {table}" for table in ("claims", "edges", "concepts")), sep=", ", end=", ")
        print(f"{(run / 'graph.ttl').stat().st_size / 1e9:.2f} GB of Turtle")
        for kind, ranks in (("hub", [1, 2]), ("middling", [10, 50])):
            cause, effect = phrases(np.array(ranks)).to_pylist()
            measure(f"causes, {kind}", "causes", run, effect)
            measure(f"effects, {kind}", "effects", run, cause)
            measure(f"evidence, {kind}", "evidence", run, cause, effect)
            measure(f"paths, {kind}", "paths", run, cause, effect, "--max-steps=3")
        for turn in ("first", "second") if arguments.sparql else ():
            measure(f"sparql, {turn}", "sparql", run, "SELECT * { ?cause cm:causes ?effect } LIMIT 10")


if __name__ == "__main__":
    main()
