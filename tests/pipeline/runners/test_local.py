"""Worker processes, and what happens when they or their driver die."""

import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from causemine.graph import CausalGraph
from causemine.graph.errors import GraphError
from causemine.pipeline import PipelineError, ReadOptions, mine
from causemine.pipeline.runners import local

DRIVER = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
from causemine.jobs.cli import main
from causemine.pipeline.run import planning
from causemine.pipeline.runners import local
planning.SMALLEST_UNIT = local.CHARACTERS_PER_WORKER = 2000
sys.exit(main())
"""


def start(corpus, run, reader):
    command = [sys.executable, "-c", DRIVER, "mine", corpus, "--out", run, "--format", reader, "--workers", "2"]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_tables_do_not_depend_on_the_workers(tmp_path, write_corpus, tables, worker_processes, monkeypatch, capfd):
    write_corpus("corpus/large.jsonl.gz", 120)
    write_corpus("corpus/medium.jsonl", 30, seed=1)
    for number in range(10):
        write_corpus(f"corpus/small-{number}.jsonl", 1, seed=number)
    mine(tmp_path / "corpus", tmp_path / "three", workers=3)
    monkeypatch.setattr(local, "CHARACTERS_PER_WORKER", 10**9)
    monkeypatch.setattr(local, "Pool", None)  # a tiny input starts no process
    mine(tmp_path / "corpus", tmp_path / "none")
    assert tables(tmp_path / "three") == tables(tmp_path / "none")
    assert len(list((tmp_path / "three" / "claims").iterdir())) > 1
    assert capfd.readouterr() == ("", "")


def test_a_reader_that_cannot_be_imported_reaches_the_workers(tmp_path, write_corpus, worker_processes):
    reading = ReadOptions(format=lambda source: ["Smoking causes lung cancer."] * 100)
    assert mine(write_corpus(), tmp_path / "run", reading=reading, workers=2).counts["claims"] == 100


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_job_leaves_no_worker_and_carries_on(
    tmp_path, write_corpus, faulty_reader, tables, units, wait_until, small_units, ending
):
    corpus, run, reading = write_corpus(), tmp_path / "run", ReadOptions(format=faulty_reader)
    mine(corpus, tmp_path / "unbroken", reading=reading)
    (fault := Path(f"{corpus}.fault")).write_text("hang")
    driver = start(corpus, run, faulty_reader)
    try:
        wait_until(lambda: len(list(tmp_path.glob("*.reached-*"))) == 2 or driver.poll() is not None)
        job = [driver, *driver.children(recursive=True)]
        assert len(job) == 4  # with the launcher
        assert [socket for process in job for socket in process.net_connections("inet")] == []
        [folder] = {Path(socket.laddr).parent for socket in driver.net_connections("unix") if socket.laddr}
        assert folder.stat().st_mode & 0o077 == 0
        with pytest.raises(PipelineError, match="another job"):
            mine(corpus, run, reading=reading)
        driver.send_signal(ending)
        _, said = driver.communicate(timeout=120)
        wait_until(lambda: all(map(has_ended, job)))
    finally:
        fault.unlink()
    assert not folder.exists() and "Traceback" not in said
    assert driver.returncode == (1 if ending == signal.SIGINT else -signal.SIGKILL)
    with pytest.raises(GraphError, match=r"complete|finish"):
        CausalGraph(run)
    before = units(run)
    mine(corpus, run, reading=reading)
    assert before and before.items() < units(run).items()
    assert tables(run) == tables(tmp_path / "unbroken")


@pytest.mark.parametrize(("fault", "cause"), [("memory", "MemoryError: out of it"), ("die", "a worker was killed")])
def test_a_workers_failure_stops_the_others_and_gives_its_cause(tmp_path, write_corpus, faulty_reader, fault, cause):
    corpus = write_corpus()
    Path(f"{corpus}.fault").write_text(fault)
    driver = start(corpus, tmp_path / "run", faulty_reader)
    _, said = driver.communicate(timeout=120)
    [line] = [line for line in said.splitlines() if not line.startswith("Tagging")]
    assert line.startswith(f"causemine: the job stopped: {cause}") and driver.returncode == 1
