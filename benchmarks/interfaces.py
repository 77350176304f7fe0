"""Time each way of calling causemine, on small and large inputs: python benchmarks/interfaces.py"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from corpus import BENCH, MIX, documents, sentences_of, write_jsonl

from causemine.extractor import Extractor, resolve_device

SENTENCE = "Smoking causes cancer."
FILES = 10_000


def report(name: str, work: Callable[[], object], repeats: int = 1) -> None:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    print(f"{name:48}{statistics.median(seconds):9.3f} s", flush=True)


def command(*arguments: object) -> Callable[[], object]:
    line = [Path(sys.executable).with_name("causemine"), *arguments]
    return lambda: subprocess.run(line, check=True, capture_output=True)


def time_layouts(records: list[dict], folder: Path) -> None:
    """The same text as one file of documents, as many small files and as one long document."""
    text = "\n\n".join(record["text"] for record in records)
    (folder / "long.txt").write_text(text, encoding="utf-8")
    (folder / "small").mkdir()
    sentences = sentences_of(records)
    for number in range(FILES):
        share = sentences[number * len(sentences) // FILES : (number + 1) * len(sentences) // FILES]
        (folder / "small" / f"{number}.txt").write_text("\n\n".join(share), encoding="utf-8")
    layouts = {
        "one .jsonl.gz": write_jsonl(records, folder / "corpus.jsonl.gz"),
        f"{FILES:,} text files": folder / "small",
        "one document": folder / "long.txt",
    }
    for number, (name, path) in enumerate(layouts.items()):
        report(f"mine, {len(text) / 1e6:.1f} MB as {name}", command("mine", path, "--out", folder / f"run{number}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=BENCH)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--megabytes", type=float, default=5)
    options = parser.parse_args()
    print(f"device: {resolve_device()}")

    report("causemine --help", command("--help"), 7)
    report("causemine extract, one sentence", command("extract", SENTENCE), 7)
    report("Extractor()", Extractor, 3)
    extractor = Extractor()
    report("Extractor.extract, one sentence", lambda: extractor.extract([SENTENCE]), 50)
    sentences = sentences_of(list(documents(options.corpora, MIX, options.sentences / 5000)))[: options.sentences]
    report(f"Extractor.extract, {len(sentences):,} sentences", lambda: extractor.extract(sentences))
    with tempfile.TemporaryDirectory() as name:
        example = Path(__file__).parents[1] / "examples" / "corpus.jsonl"
        report("mine, the example corpus", command("mine", example, "--out", Path(name) / "example"))
        time_layouts(list(documents(options.corpora, MIX, options.megabytes)), Path(name))


if __name__ == "__main__":
    main()
