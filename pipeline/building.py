"""`build`: from a run's committed work units to its tables and graph."""

import os
import uuid
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from causemine.pipeline import storage
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.run.folder import RunFolder, locate, open_run
from causemine.pipeline.run.manifest import Manifest
from causemine.pipeline.run.settings import build_options, check_changes, remove_old_aliases
from causemine.pipeline.run.units import Committed, list_units
from causemine.pipeline.runners.choosing import Runner, choose_runner
from causemine.pipeline.summary import OnProgress, Progress, Stopwatch, Summary

if TYPE_CHECKING:
    from causemine.pipeline.tables.report import Report


def build(
    run: storage.PathLike,
    *,
    min_confidence: float | None = None,
    aliases: storage.PathLike | None = None,
    base_iri: str | None = None,
    workers: int | None = None,
    runner: str | None = None,
    beam_options: Sequence[str] = (),
    runner_options: Mapping[str, str] | None = None,
    on_progress: OnProgress | None = None,
) -> Summary:
    """Write a run's tables and graph again, without its inputs or its model.

    A setting that is left out stays as the run has it. `aliases=""` removes the aliases.
    """
    watch, path = Stopwatch(), locate(run)
    with closing(choose_runner(runner, workers, beam_options, runner_options)) as chosen:
        storage.connect(chosen.flags, [path, os.fspath(aliases or "")])
        changes = check_changes(min_confidence, aliases, base_iri)
        with open_run(path, create=False) as folder:
            if (manifest := folder.load_manifest()) is None:
                raise PipelineError(f"{path} has no manifest.json: run causemine mine on it again")
            committed = finished_units(folder, manifest)
            changes.apply(folder, manifest.options)
            manifest.complete = False
            folder.save_manifest(manifest)
            return build_tables(folder, manifest, committed, chosen, watch, on_progress, named=())


def finished_units(run: RunFolder, manifest: Manifest) -> Committed:
    committed = list_units(run.units_folder)
    for shard, entries in manifest.entries_by_shard().items():
        if not committed.finished(shard):
            raise PipelineError(
                f"{run.path} has not finished {entries[0].file.source}: give the same causemine mine command again"
            )
    return committed


def build_tables(
    run: RunFolder,
    manifest: Manifest,
    committed: Committed,
    runner: Runner,
    watch: Stopwatch,
    on_progress: OnProgress | None,
    named: Collection[str],
) -> Summary:
    """Ends by marking the run complete. Faults of the `named` paths are this job's problems."""
    tell = on_progress or (lambda progress: None)
    with watch.stage("count"):
        tell(Progress("count"))
        candidates = sum(unit.candidates for shard in manifest.shards for unit in committed.of(shard))
        runner.prepare_building(candidates)
        load_beam()
        from causemine.graph.counting import partitions_for
        from causemine.pipeline.stages import BuildTables
        from causemine.pipeline.tables.publishing import publish
        from causemine.pipeline.tables.report import add_up
        from causemine.pipeline.tables.staging import Staging
        from causemine.pipeline.tables.stretches import make_stretches

        storage.remove_folder(run.private("staging"))
        staging = Staging(
            folder=run.private(f"staging/{uuid.uuid4().hex[:16]}"),  # out of reach of a killed job's stragglers
            units_folder=run.units_folder,
            options=build_options(run, manifest.options),
            kept_fields=manifest.kept_fields,
            keep_text=any(shard.reading["keep_text"] for shard in manifest.shards.values()),
            partitions=partitions_for(candidates),
        )
        stretches = make_stretches(manifest, committed)
        runner.run(BuildTables(stretches, staging, runner.flags), tick=lambda: None)
        runner.close()  # the global steps need the memory
        report = add_up(f"{staging.folder}/reports/{stretch.number:05d}.json" for stretch in stretches)
    with watch.stage("finish"):
        tell(Progress("finish"))
        graph, repeats = publish(run, staging)
    _record(manifest, report)
    manifest.counts |= {"claims": graph.claims, "edges": graph.edges, "concepts": graph.concepts}
    manifest.counts["repeated_ids"] = repeats
    manifest.timings["job"] = watch.stages | {"total": watch.total}
    manifest.complete = True
    run.save_manifest(manifest)
    storage.remove_folder(run.private("staging"))
    remove_old_aliases(run, manifest.options)
    problems = {e.file.source: e.problem for e in manifest.inputs if e.problem and e.file.path in named}
    notes = _notes(manifest, report, earlier_problems=manifest.counts["damaged_files"] - len(problems))
    return Summary(run.path, manifest.counts, graph.top_edges, problems, notes, watch.total)


def _record(manifest: Manifest, report: "Report") -> None:
    for entry in manifest.inputs:
        source = entry.file.source
        entry.documents, entry.rejects = report.documents[source], report.rejects[source]
        entry.problem = report.problem(source)
    manifest.timings["workers"] = {stage: round(seconds, 3) for stage, seconds in report.seconds.items()}
    manifest.counts = {
        "files": len(manifest.inputs),
        "bytes": sum(entry.file.size for entry in manifest.inputs),
        "documents": report.documents.total(),
        "sentences": report.sentences.total(),
        "rejects": report.rejects.total(),
        "not_english": report.not_english.total(),
        "damaged_files": sum(entry.problem is not None for entry in manifest.inputs),
    }


def _notes(manifest: Manifest, report: "Report", earlier_problems: int) -> list[str]:
    notes = [
        f"No document has the kept field {name!r}: check its spelling."
        for name in manifest.kept_fields
        if report.documents and not report.filled[name]
    ]
    if rejecting := [source for source in report.first_reason if not report.problem(source)]:
        notes.insert(0, f"One reject, from {min(rejecting)}: {report.first_reason[min(rejecting)]}")
    if repeats := manifest.counts["repeated_ids"]:
        notes.append(f"Documents that repeat an id of their file: {repeats:,}. The column `position` tells them apart.")
    if earlier_problems:
        notes.append(f"Earlier inputs that were not mined to their end: {earlier_problems:,}. See manifest.json.")
    return notes
