"""`mine`: from input files to a run folder."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from causemine.pipeline import storage
from causemine.pipeline.building import build_tables, finished_units
from causemine.pipeline.documents import ReadOptions
from causemine.pipeline.errors import UsageError
from causemine.pipeline.inputs import Inputs, as_patterns, find_inputs
from causemine.pipeline.run.folder import locate, open_run
from causemine.pipeline.run.settings import check_changes
from causemine.pipeline.runners.choosing import choose_runner
from causemine.pipeline.storage import PathLike
from causemine.pipeline.summary import OnProgress, Stopwatch, Summary


def mine(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    model: PathLike = "default",
    device: str = "auto",
    gate: bool = True,
    reading: ReadOptions | None = None,
    keep_text: bool = False,
    limit: int | None = None,
    min_confidence: float | None = None,
    aliases: PathLike | None = None,
    base_iri: str | None = None,
    prune: bool = False,
    overwrite: bool = False,
    workers: int | None = None,
    runner: str | None = None,
    beam_options: Sequence[str] = (),
    runner_options: Mapping[str, str] | None = None,
    on_progress: OnProgress | None = None,
) -> Summary:
    """Mine files, folders, globs or URLs into the run `out`, or carry on with that run, or add to it.

    The arguments are the options of `causemine mine`. A damaged input does not raise: see `Summary.problems`.
    """
    from causemine.extractor import open_model
    from causemine.pipeline.probing import unseen_text_fields
    from causemine.pipeline.readers import load_reader
    from causemine.pipeline.tagging.taggers import ModelChoice

    watch, path, reading = Stopwatch(), locate(out), reading or ReadOptions()
    patterns = as_patterns(inputs)
    if limit is not None and limit < 1:
        raise UsageError(f"limit is {limit}: give 1 or more")
    if reading.format is not None:
        load_reader(reading.format)
    with closing(choose_runner(runner, workers, beam_options, runner_options)) as chosen:
        storage.connect(chosen.flags, [path, *patterns, os.fspath(aliases or "")])
        found = find_inputs(patterns)
        files = found.files
        if limit is not None:
            from causemine.pipeline.tagging.cutting import first_documents

            files = list(first_documents(files, reading, limit))
        unseen = unseen_text_fields(files, reading)
        opened = open_model(os.fspath(model))
        choice = chosen.prepare(ModelChoice(opened.name, opened.hash, device, gate), sum(file.weight for file in files))
        changes = check_changes(min_confidence, aliases, base_iri)
        from causemine.pipeline.tagging.job import TaggingJob

        with open_run(path, create=True) as run:
            job = TaggingJob(run, opened, choice, reading, keep_text)
            with watch.stage("plan"):
                manifest = job.plan(files, changes, prune=prune, overwrite=overwrite)
            with watch.stage("tag"):
                job.tag(manifest, chosen, on_progress)
            named = {file.path for file in files}
            summary = build_tables(run, manifest, finished_units(run, manifest), chosen, watch, on_progress, named)
    return replace(summary, notes=[*summary.notes, *_notes(found, unseen)])


def _notes(found: Inputs, unseen_fields: list[str]) -> Iterator[str]:
    if found.hidden:
        yield f"Hidden files and folders passed over: {found.hidden:,}. Name one to mine it."
    if found.runs:
        yield f"Run folders passed over: {len(found.runs):,}, such as {min(found.runs)}. Name a file in one to mine it."
    for name in unseen_fields:
        yield f"No input has the text field {name!r} in its first documents: check its spelling."
