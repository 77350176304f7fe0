"""Time and peak memory on a corpus, and on one ten times as large: python benchmarks/growth.py"""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from mining_jobs import finish, make_parser, start, write_corpus

SAMPLE_SECONDS = 0.1


def measure(corpus: Path, model: str) -> dict[str, float]:
    """Seconds, and sampled peaks of resident megabytes. Pages that forked workers share count once for each."""
    began, job = time.perf_counter(), start(corpus, corpus.with_suffix(".run"), model)
    peaks = {"driver MB": 0.0, "largest worker MB": 0.0, "all processes MB": 0.0}
    while True:
        with suppress(psutil.Error):
            driver, *others = (process.memory_info().rss / 1e6 for process in (job, *job.children(recursive=True)))
            now = (driver, max(others, default=0), driver + sum(others))
            peaks = {name: max(peak, value) for (name, peak), value in zip(peaks.items(), now, strict=True)}
        with suppress(subprocess.TimeoutExpired):
            job.communicate(timeout=SAMPLE_SECONDS)
            break
    finish(job)
    return {"seconds": time.perf_counter() - began} | peaks


def main() -> None:
    options = make_parser(__doc__, megabytes=10).parse_args()
    sizes = (options.megabytes, 10 * options.megabytes)
    with tempfile.TemporaryDirectory() as folder:
        corpora = [write_corpus(options.text, size, Path(folder, f"{size}.jsonl.gz")) for size in sizes]
        small, large = (measure(corpus, options.model) for corpus in corpora)
    print(f"{'':20}{sizes[0]:>7g} MB{sizes[1]:>7g} MB     ratio")
    for name in small:
        print(f"{name:20}{small[name]:10.1f}{large[name]:10.1f}{large[name] / (small[name] or float('nan')):10.2f}")


if __name__ == "__main__":
    main()
