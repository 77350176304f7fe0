"""The GPU worker's pool of feeding processes, with the CPU in the device's place."""

from dataclasses import replace
from pathlib import Path

import pytest

from causemine.pipeline import PipelineError, ReadOptions, mine
from causemine.pipeline.inputs import find_inputs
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


@pytest.mark.parametrize(("fault", "cause"), [("memory", "MemoryError: out of it"), ("die", "feeds the GPU died")])
def test_a_feeders_failure_is_the_workers(tmp_path, write_corpus, faulty_reader, fault, cause):
    files = find_inputs([corpus := write_corpus()]).files
    Path(f"{corpus}.fault").write_text(fault)
    work = Work(str(tmp_path / "units"), ReadOptions(format=faulty_reader), keep_text=False)
    with pytest.raises(PipelineError, match=cause):
        feed(work, Lane(Pending("s", files, 2000, frozenset()), 0, 1), ModelChoice("default", feeders=2))
