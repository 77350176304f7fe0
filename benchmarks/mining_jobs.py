"""What the benchmarks of whole jobs share: a large corpus, the command, and comparing two runs."""

import argparse
import gzip
import random
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow.parquet as pq
from corpus import BENCH

TABLES = ("documents", "claims", "edges", "concepts", "rejects")


def make_parser(description: str | None, megabytes: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--text", type=Path, default=BENCH.parent, help="a folder with *.jsonl.gz files below it")
    parser.add_argument("--megabytes", type=float, default=megabytes)
    parser.add_argument("--model", default="fast")
    return parser


def write_corpus(text: Path, megabytes: float, path: Path) -> Path:
    """One gzip file of distinct documents in a seeded random order, so that any size has the same mix."""
    lines = [
        line for file in sorted(text.rglob("*.jsonl.gz")) for line in gzip.decompress(file.read_bytes()).splitlines()
    ]
    random.Random(0).shuffle(lines)
    left = megabytes * 1e6
    with gzip.open(path, "wb", compresslevel=1) as file:
        while left > 0:
            if not lines:
                sys.exit(f"{text} holds less than {megabytes} MB")
            left -= file.write(lines.pop() + b"\n")
    return path


def start(corpus: Path, run: Path, model: str, *options: str) -> psutil.Popen:
    command = [Path(sys.executable).with_name("causemine"), "mine", corpus, "--out", run, "--model", model]
    return psutil.Popen([*command, "--device", "cpu", *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def finish(job: psutil.Popen) -> None:
    said = job.communicate()[1]
    if job.returncode:
        sys.exit(said.decode())


def seconds_to_mine(corpus: Path, run: Path, model: str, *options: str) -> float:
    began = time.perf_counter()
    finish(start(corpus, run, model, *options))
    return time.perf_counter() - began


def same_tables(one: Path, other: Path) -> bool:
    """Row for row, and in the same order."""
    return all(pq.read_table(one / table).equals(pq.read_table(other / table)) for table in TABLES)
