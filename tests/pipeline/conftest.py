import gzip
import json
import random
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from causemine.pipeline.run import planning
from causemine.pipeline.runners import local

TABLES = ("documents", "claims", "edges", "concepts", "rejects")
CAUSAL = ["Smoking causes lung cancer.", "Drought causes crop failure.", "Wildfires cause air pollution."]

# A reader of JSON Lines that misbehaves at one record for as long as a file beside its input says so.
FAULTY_READER = """
import json, os, pathlib, signal, time

def read(source):
    order = pathlib.Path(source.path + ".fault")
    for number, line in source.lines():
        if number == 40 and order.exists():
            fault = order.read_text()
            pathlib.Path(f"{source.path}.reached-{os.getpid()}").touch()
            if fault == "die once":
                order.unlink(missing_ok=True)
            if fault.startswith("die"):
                os.kill(os.getpid(), signal.SIGKILL)
            if fault == "memory":
                order.write_text("hang")
                raise MemoryError("out of it")
            if fault == "unreadable":
                raise OSError("connection reset")
            while order.exists():
                time.sleep(0.02)
        yield json.loads(line)
"""


@pytest.fixture
def write_corpus(tmp_path):
    """JSON Lines of about 300 characters a document, of which every fifth holds a claim."""

    def write(name="corpus.jsonl", documents=60, seed=0):
        numbers = random.Random(seed)
        lines = []
        for number in range(documents):
            sentences = [f"The table in room {numbers.randrange(9999)} is by the window." for _ in range(7)]
            sentences.insert(numbers.randrange(7), CAUSAL[number % 3] if number % 5 == 0 else "It is blue.")
            lines.append(json.dumps({"id": f"d{number}", "year": 2000 + number % 3, "text": " ".join(sentences)}))
        content = "".join(f"{line}\n" for line in lines).encode()
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return path

    return write


@pytest.fixture
def tables():
    return lambda run: {name: pq.read_table(Path(run, name)).to_pylist() for name in TABLES}


@pytest.fixture
def manifest():
    return lambda run: json.loads(Path(run, "manifest.json").read_bytes())


@pytest.fixture
def units():
    """Each committed unit's file, with a mark that changes if it is written again."""
    return lambda run: {path: path.stat().st_mtime_ns for path in Path(run).glob("_causemine/units/*/*.parquet")}


@pytest.fixture
def small_units(monkeypatch):
    monkeypatch.setattr(planning, "SMALLEST_UNIT", 2000)


@pytest.fixture
def worker_processes(monkeypatch, small_units):
    """Even a tiny corpus then goes to worker processes, in several stretches and partitions."""
    monkeypatch.setattr(local, "CHARACTERS_PER_WORKER", 2000)
    monkeypatch.setattr(local, "CANDIDATES_PER_WORKER", 1)
    monkeypatch.setattr("causemine.pipeline.tables.stretches.SMALLEST_STRETCH", 5)
    monkeypatch.setattr("causemine.graph.counting.CLAIMS_PER_PARTITION", 5)


@pytest.fixture
def faulty_reader(tmp_path, monkeypatch):
    folder = tmp_path / "plugins"
    folder.mkdir()
    (folder / "faulty.py").write_text(FAULTY_READER)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return "faulty:read"


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120  # only so that a failure cannot hang the suite
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait
