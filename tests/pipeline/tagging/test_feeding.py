"""The GPU worker's pool of feeding processes, with the CPU in the device's place."""

from dataclasses import replace
from pathlib import Path

import pytest

from causemine.extractor import resolve_device
from causemine.pipeline import PipelineError, ReadOptions, mine
from causemine.pipeline.inputs import find_inputs
from causemine.pipeline.run.unit_files import read_unit
from causemine.pipeline.runners.local import LocalRunner
from causemine.pipeline.tagging.feeding import feed
from causemine.pipeline.tagging.taggers import ModelChoice
from causemine.pipeline.tagging.tasks import Lane, Pending
from causemine.pipeline.tagging.work import Work


def test_a_fed_worker_gives_the_same_tables(tmp_path, write_corpus, tables, small_units, monkeypatch):
    mine(corpus := write_corpus(), tmp_path / "plain")
    prepare = LocalRunner.prepare
    monkeypatch.setattr(LocalRunner, "prepare", lambda *arguments: replace(prepare(*arguments), feeders=2))
    monkeypatch.setattr("causemine.pipeline.runners.local.CHARACTERS_PER_WORKER", 2000)
    mine(corpus, tmp_path / "fed", workers=1)
    assert tables(tmp_path / "fed") == tables(tmp_path / "plain")


@pytest.mark.skipif(resolve_device() == "cpu", reason="needs a GPU")
def test_a_fed_gpu_finds_the_claims_that_the_cpu_does(tmp_path, write_corpus):
    """Needs no Beam."""
    shard, found = Pending("s", find_inputs([write_corpus()]).files, 2000, frozenset()), {}
    for device in ("cpu", "cuda"):
        work = Work(str(tmp_path / device), ReadOptions(), keep_text=False)
        feed(work, Lane(shard, 0, 1), ModelChoice("default", device=device, feeders=2))
        claims = [row for path in (tmp_path / device).glob("s/*") for row in read_unit(str(path)).claims.to_pylist()]
        found[device] = sorted((row["claim_id"], row["relation"]) for row in claims if row["confidence"] > 0.5)
    assert found["cuda"] == found["cpu"] != []


@pytest.mark.parametrize(("fault", "cause"), [("memory", "MemoryError: out of it"), ("die", "feeds the GPU died")])
def test_a_feeders_failure_is_the_workers(tmp_path, write_corpus, faulty_reader, fault, cause):
    files = find_inputs([corpus := write_corpus()]).files
    Path(f"{corpus}.fault").write_text(fault)
    work = Work(str(tmp_path / "units"), ReadOptions(format=faulty_reader), keep_text=False)
    with pytest.raises(PipelineError, match=cause):
        feed(work, Lane(Pending("s", files, 2000, frozenset()), 0, 1), ModelChoice("default", feeders=2))
