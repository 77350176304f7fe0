"""SIGKILL a job at random moments, and once at 70%, and start it again: python benchmarks/kill_and_resume.py"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from mining_jobs import finish, make_parser, same_tables, seconds_to_mine, start, write_corpus

from causemine.pipeline.run.units import list_units


def kill(job: psutil.Popen) -> None:
    """Kill the driver alone. Its workers share its standard error, which closes when the last of them has ended."""
    job.kill()
    job.communicate(timeout=30)


def share_tagged(run: Path, corpus: Path) -> float:
    committed = list_units(str(run / "_causemine" / "units"))
    return committed.input_bytes(committed.shards) / corpus.stat().st_size


def main() -> None:
    parser = make_parser(__doc__, megabytes=12)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    moments, all_same = random.Random(options.seed), True
    with tempfile.TemporaryDirectory() as name:
        corpus = write_corpus(options.text, options.megabytes, Path(name, "corpus.jsonl.gz"))
        unbroken, run = Path(name, "unbroken"), Path(name, "run")
        whole = seconds_to_mine(corpus, unbroken, options.model)
        print(f"unbroken: {whole:.1f} s", flush=True)

        def carry_on(label: str) -> None:
            nonlocal all_same
            share, seconds = share_tagged(run, corpus), seconds_to_mine(corpus, run, options.model)
            all_same &= (same := same_tables(run, unbroken))
            took = f"the second start took {seconds:.1f} s ({seconds / whole:.0%} of a whole run)"
            print(f"{label}, {share:.0%} tagged: {took}, same tables: {same}", flush=True)
            shutil.rmtree(run)

        for number in range(options.kills):
            # One moment in each equal part of the job, so that its start and its end are hit too.
            moment, job = whole * (number + moments.random()) / options.kills, start(corpus, run, options.model)
            try:
                job.communicate(timeout=moment)
                carry_on(f"ended before {moment:.1f} s")
            except subprocess.TimeoutExpired:
                kill(job)
                carry_on(f"killed at {moment:.1f} s")

        job = start(corpus, run, options.model)
        while job.poll() is None and share_tagged(run, corpus) < 0.7:
            time.sleep(0.05)
        kill(job) if job.poll() is None else finish(job)
        carry_on("killed on reaching 70%")
    sys.exit(not all_same)


if __name__ == "__main__":
    main()
