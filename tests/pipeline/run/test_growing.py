"""What a later job does to a run."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from causemine.pipeline import PipelineError, ReadOptions, build, mine, storage
from causemine.pipeline.run.folder import open_run

pytestmark = pytest.mark.usefixtures("small_units")


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def write(folder, **texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


def test_only_new_and_changed_files_are_tagged(tmp_path, run, write_corpus, tables, units):
    corpus = write(tmp_path / "corpus", a="Smoking causes lung cancer.", b="Stress causes bad sleep.")
    large = write_corpus("corpus/large.jsonl")
    mine(corpus, run)
    before, times = units(run), (corpus / "b.txt").stat()
    large.touch()
    write(corpus, b="Coffee causes bad sleep.", c="Rain causes floods.")
    os.utime(corpus / "b.txt", ns=(times.st_atime_ns, times.st_mtime_ns))  # same size and time, as after cp -p
    mine(corpus, run)
    assert len(units(run).items() - before.items()) == 2  # the new group, and the old one less its changed file
    mine(corpus, tmp_path / "at once")
    assert tables(run) == tables(tmp_path / "at once")
    assert {"coffee", "stress"} & {row["cause"] for row in tables(run)["edges"]} == {"coffee"}


def test_earlier_inputs_stay_until_they_are_pruned(tmp_path, run, tables, units):
    from causemine.pipeline.run.unit_files import read_unit

    corpus = write(tmp_path / "corpus", a="Smoking causes lung cancer.", b="Drought causes crop failure.")
    mine(corpus, run)
    (corpus / "a.txt").unlink()
    assert mine(corpus, run).counts["edges"] == 2
    assert mine(corpus, run, prune=True).counts["edges"] == 1
    assert [row["cause"] for path in units(run) for row in read_unit(str(path)).claims.to_pylist()] == ["Drought"]


def test_a_moved_corpus_is_not_counted_twice(tmp_path, run):
    mine(write(tmp_path / "old", a="Smoking causes lung cancer."), run)
    assert mine((tmp_path / "old").rename(tmp_path / "new"), run).counts["claims"] == 1
    assert mine(shutil.copytree(tmp_path / "new", tmp_path / "copy"), run).counts["claims"] == 2


def test_a_limit_takes_nothing_from_a_moved_file(tmp_path, run, write_corpus):
    mine(corpus := write_corpus("a.jsonl", 10), run)
    assert mine(corpus.rename(tmp_path / "moved.jsonl"), run, limit=3).counts["documents"] == 10


def test_a_limit_grows_a_run_and_shrinks_it_only_when_pruning(run, write_corpus):
    files = [write_corpus("a.jsonl", 10), write_corpus("b.jsonl", 10, seed=1)]
    jobs = [{"limit": 3}, {"limit": 14}, {}, {"limit": 3}, {"limit": 3, "prune": True}]
    assert [mine(files, run, **options).counts["documents"] for options in jobs] == [3, 14, 20, 20, 3]


def test_inputs_may_keep_different_fields(run, write_corpus, tables):
    mine(write_corpus("a.jsonl", 1), run)
    mine(write_corpus("b.jsonl", 1, seed=1), run, reading=ReadOptions(keep_fields=("year",)), keep_text=True)
    mine(write_corpus("c.jsonl", 1, seed=2), run, reading=ReadOptions(keep_fields=("YEAR",)))
    documents = tables(run)["documents"]
    assert [(row["meta_year"], bool(row["text"])) for row in documents] == [(None, 0), ("2000", 1), ("2000", 0)]
    assert "meta_YEAR" not in documents[0]


def test_build_needs_no_inputs_and_remembers_its_settings(tmp_path, run, write_corpus, tables, manifest):
    mine(corpus := write_corpus(), run)
    first = tables(run)
    corpus.unlink()
    (aliases := tmp_path / "aliases.csv").write_text("smoking,tobacco use\n")
    build(run, aliases=aliases, base_iri="https://example.org/")
    aliases.unlink()
    assert build(run, min_confidence=1).counts["claims"] == 0
    build(run, min_confidence=0.1)
    assert "https://example.org/concept/tobacco%20use" in {row["iri"] for row in tables(run)["concepts"]}
    build(run, aliases="", base_iri="urn:causemine:")
    assert tables(run)["edges"] == first["edges"] and manifest(run)["options"]["aliases"] is None


@pytest.mark.parametrize("change", [{"model": "fast"}, {"gate": False}])
def test_another_model_needs_overwrite_which_spares_a_users_files(run, write_corpus, manifest, change):
    mine(write_corpus("a.jsonl", 5), run)
    own = [run / "notes.txt", run / "claims" / "mine.parquet"]
    for path in own:
        path.write_text("precious")
    with pytest.raises(PipelineError, match=r"mined with --model default: .* --overwrite"):
        mine(write_corpus("b.jsonl", 2), run, **change)
    assert manifest(run)["complete"]
    assert mine(write_corpus("b.jsonl", 2), run, overwrite=True, **change).counts["documents"] == 2
    assert [path.read_text() for path in own] == ["precious"] * 2


def test_two_jobs_cannot_write_one_run(run, write_corpus):
    with open_run(str(run), create=True):
        for job in (lambda: mine(write_corpus(), run), lambda: build(run)):
            with pytest.raises(PipelineError, match="another job is writing"):
                job()


def test_a_full_disk_at_any_write_costs_only_that_write(tmp_path, write_corpus, tables, manifest, monkeypatch):
    corpus = write(tmp_path / "corpus", a="Smoking causes lung cancer.", b="Drought causes crop failure.")
    write_corpus("corpus/large.jsonl", 12)
    mine(corpus, tmp_path / "unbroken")
    real, run, failed = storage.write, tmp_path / "run", set()

    def fail_each_once(path, content, **options):
        kind = Path(path).name if "/units/" in path else Path(path).parent.name
        if kind not in failed:
            failed.add(kind)
            raise OSError(errno.ENOSPC, "No space left on device", path)
        real(path, content, **options)

    monkeypatch.setattr(storage, "write", fail_each_once)
    for _ in range(30):
        try:
            mine(corpus, run)
            break
        except (PipelineError, OSError) as error:
            assert "No space left on device" in str(error) and "\n" not in str(error)
            assert not (run / "manifest.json").exists() or not manifest(run)["complete"]
    assert len(failed) > 8 and tables(run) == tables(tmp_path / "unbroken")


def test_an_unfinished_input_is_never_dropped_unasked(run, write_corpus, units, manifest):
    mine(first := write_corpus("a.jsonl"), run)
    min(units(run)).unlink()
    for job in (lambda: build(run), lambda: mine(write_corpus("b.jsonl", 2), run), lambda: mine(first, run, limit=1)):
        with pytest.raises(PipelineError, match=r"not finished .*a\.jsonl"):
            job()
    assert mine(write_corpus("b.jsonl", 2), run, prune=True).counts["documents"] == 2


def test_a_damaged_unit_is_named_and_can_be_mined_again(run, write_corpus, units, tables):
    mine(corpus := write_corpus(), run)
    whole, unit = tables(run), min(units(run))
    unit.write_bytes(unit.read_bytes()[:-20])
    with pytest.raises(PipelineError, match=f"{unit.name} is damaged: delete it"):
        build(run)
    unit.unlink()
    mine(corpus, run)
    assert tables(run) == whole


def test_a_file_that_broke_off_goes_on_from_the_break(run, write_corpus, faulty_reader, units):
    corpus, reading = write_corpus(), ReadOptions(format=faulty_reader)
    (fault := Path(f"{corpus}.fault")).write_text("unreadable")
    assert "connection reset" in mine(corpus, run, reading=reading).problems[str(corpus)]
    before = units(run)
    fault.unlink()
    summary = mine(corpus, run, reading=reading)
    assert (summary.problems, summary.counts["documents"], summary.counts["rejects"]) == ({}, 60, 0)
    assert len(before.items() - units(run).items()) == 1


def test_a_file_that_changes_while_it_is_mined_is_not_passed_off_as_mined(run, write_corpus, manifest):
    corpus = write_corpus()
    with pytest.raises(PipelineError, match="changed while it was mined"):
        mine(corpus, run, on_progress=lambda progress: progress.done and write_corpus(documents=61))
    assert not manifest(run)["complete"]
    assert mine(corpus, run).counts["documents"] == 61


@pytest.mark.parametrize(
    ("content", "words"), [("{", "is damaged"), ("[]", "is damaged"), ('{"format_version": 99}', "newer causemine")]
)
def test_a_manifest_that_cannot_be_read_is_refused(run, write_corpus, content, words):
    (run / "_causemine").mkdir(parents=True)
    (run / "manifest.json").write_text(content)
    with pytest.raises(PipelineError, match=words):
        mine(write_corpus(), run)


def test_a_mistyped_reading_option_costs_a_run_nothing(run, write_corpus, tables, units, manifest):
    corpus = write_corpus(documents=5)
    mine(corpus, run)
    before = tables(run), units(run), manifest(run)
    with pytest.raises(PipelineError, match=r"only rejects .*'txet'"):
        mine(corpus, run, reading=ReadOptions(text_fields=("txet",)))
    assert (tables(run), units(run), manifest(run)) == before


def test_a_users_file_among_the_tables_stays(tmp_path, run):
    corpus = write(tmp_path / "corpus", a="Smoking causes lung cancer.")
    mine(corpus, run)
    (run / "rejects" / "part-1.parquet").write_text("mine")
    mine(corpus, run, overwrite=True)
    assert (run / "rejects" / "part-1.parquet").read_text() == "mine"
