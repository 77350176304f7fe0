"""Time the whole `causemine mine` command against tuned peers, in turn, on the same text and cores.

python benchmarks/speed.py                  the 12 MB mix, with time by stage and the slow peers
python benchmarks/speed.py --each           each corpus alone
python benchmarks/speed.py --megabytes 10 --no-peers
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import peers
from corpus import BENCH, MIX, documents, sentences_of, write_jsonl

PEER_LAYERS = {"default": 12, "fast": 6}
STOCK_SAMPLE = 12_000  # a much smaller sample would give the peer more padding than the whole does
CORES = len(os.sched_getaffinity(0))


def time_mine(corpus: Path, model: str) -> tuple[float, dict]:
    out = corpus.with_name(model)
    command = [Path(sys.executable).with_name("causemine"), "mine", corpus, "--out", out, "--model", model]
    began = time.perf_counter()
    subprocess.run([*command, "--device", "cpu"], check=True, capture_output=True)
    return time.perf_counter() - began, json.loads((out / "manifest.json").read_bytes())


def sample_of(sentences: list[str], size: int) -> tuple[list[str], float]:
    """A random sample, and the factor that scales its time to the whole by characters."""
    sample = random.Random(0).sample(sentences, min(size or len(sentences), len(sentences)))
    return sample, sum(map(len, sentences)) / sum(map(len, sample))


def compare(name: str, records: list[dict], options: argparse.Namespace) -> None:
    sentences = sentences_of(records)
    words = sum(len(record["text"].split()) for record in records)
    megabytes = sum(len(record["text"].encode()) for record in records) / 1e6
    print(f"\n{name}: {megabytes:.1f} MB, {len(sentences):,} sentences, {words:,} words, {CORES} cores", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_jsonl(records, Path(folder) / "corpus.jsonl.gz")
        for model, layers in PEER_LAYERS.items():
            ours, manifest = time_mine(corpus, model)
            core_hours = ours * CORES / 3600 * 1e9 / words
            rate = len(sentences) / ours
            print(f"  {model}: {ours:.1f} s, {rate:,.0f} sentences/s, {core_hours:.1f} core-hours a billion words")
            if not options.each:
                print(f"    by stage: {manifest['timings']}")
            if options.peers:
                time_minilm(sentences, options.peer_sample, layers, ours, "tuned")
            if options.peers and not options.each:
                time_minilm(sentences, STOCK_SAMPLE, layers, ours, "stock")


def time_minilm(sentences: list[str], sample_size: int, layers: int, ours: float, kind: str) -> None:
    sample, scale = sample_of(sentences, sample_size)
    theirs = scale * peers.time_minilm(sample, CORES, layers, fuse_norms=kind == "stock")
    print(f"    {kind} MiniLM-L{layers}: {theirs:.1f} s, from {len(sample):,} sentences; ratio {theirs / ours:.2f}")


def time_slow_peers(sentences: list[str]) -> None:
    sample, scale = sample_of(sentences, 200)
    seconds = scale * peers.time_transformers(sample, "google-bert/bert-base-uncased")
    print(f"  BERT-base in the transformers pipeline: {seconds:,.0f} s, from {len(sample)} sentences")
    if find_spec("flair"):
        print(f"  the paper's stack in flair: {scale * peers.time_flair(sample):,.0f} s, from {len(sample)} sentences")
    else:
        print("  the paper's stack was not timed: run pip install '.[flair]'")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", type=Path, default=BENCH)
    parser.add_argument("--megabytes", type=float, default=12)
    parser.add_argument("--each", action="store_true", help="each corpus alone, up to --megabytes of it")
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    parser.add_argument("--peer-sample", type=int, default=0, metavar="N", help="time the MiniLMs on N sentences only")
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # each core has a process of its own
    if options.each:
        for name in sorted(path.name.removesuffix(".jsonl.gz") for path in options.corpora.glob("*.jsonl.gz")):
            compare(name, list(documents(options.corpora, {name: 1}, options.megabytes)), options)
        return
    compare("mix", records := list(documents(options.corpora, MIX, options.megabytes)), options)
    if options.peers:
        time_slow_peers(sentences_of(records))


if __name__ == "__main__":
    main()
