"""The driver's share of tagging: settle what the run is to hold, and have the missing units tagged."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from causemine.extractor.model import SHIPPED, Model
from causemine.pipeline import storage
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.documents import ReadOptions
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.inputs import InputFile, look_again
from causemine.pipeline.probing import refusal
from causemine.pipeline.run.folder import RunFolder
from causemine.pipeline.run.manifest import Manifest
from causemine.pipeline.run.planning import plan
from causemine.pipeline.run.settings import Changes, default_options
from causemine.pipeline.run.units import list_units
from causemine.pipeline.runners.choosing import Runner
from causemine.pipeline.summary import OnProgress, Progress
from causemine.pipeline.tagging.taggers import ModelChoice
from causemine.pipeline.tagging.tasks import Pending


@dataclass
class TaggingJob:
    run: RunFolder
    model: Model
    choice: ModelChoice
    reading: ReadOptions
    keep_text: bool

    def plan(self, files: list[InputFile], changes: Changes, *, prune: bool, overwrite: bool) -> Manifest:
        manifest = self._manifest(None if overwrite else self.run.load_manifest())
        # DuckDB would take meta_Year and meta_year for one column.
        spellings = {name.casefold(): name for name in [*reversed(self.reading.keep_fields), *manifest.kept_fields]}
        kept = sorted({spellings[name.casefold()] for name in self.reading.keep_fields})
        self.reading = replace(self.reading, keep_fields=tuple(kept))
        self._refuse_losing(manifest, files)
        committed = list_units(self.run.units_folder)
        valid = plan(manifest, committed, files, self._reading_as_stored(), prune=prune)
        changes.apply(self.run, manifest.options)
        manifest.complete = False
        self.run.save_manifest(manifest)  # from here on, no reader takes the run for complete
        if overwrite:
            self.run.remove_results()
        for shard in {name.partition("/")[0] for name in committed.files} - manifest.shards.keys():
            storage.remove_folder(f"{self.run.units_folder}/{shard}")
        stale = (name for name in committed.files if name not in valid and name.partition("/")[0] in manifest.shards)
        storage.remove(f"{self.run.units_folder}/{name}" for name in stale)
        return manifest

    def tag(self, manifest: Manifest, runner: Runner, on_progress: OnProgress | None) -> None:
        committed = list_units(self.run.units_folder)
        pending = [
            Pending(
                name, [e.file for e in entries], manifest.shards[name].unit_size, frozenset(u.number for u in units)
            )
            for name, entries in manifest.entries_by_shard().items()
            if not committed.finished(name)
            for units in [committed.of(name)]
        ]
        if not pending:
            return
        names, total = [shard.name for shard in pending], sum(file.size for shard in pending for file in shard.files)

        def tick() -> None:
            if on_progress:
                on_progress(Progress("tag", min(list_units(self.run.units_folder).input_bytes(names), total), total))

        tick()
        load_beam()
        from causemine.pipeline.stages import TagUnits
        from causemine.pipeline.tagging.work import Work

        paths = [self.run.path, *(file.path for shard in pending for file in shard.files)]
        work = Work(self.run.units_folder, self.reading, self.keep_text, any(map(storage.is_url, paths)))
        model = self.choice if runner.is_local else self._for_cluster()

        def wait() -> None:
            import causemine.pipeline.tables.publishing  # noqa: F401 - needed next, when all the workers would wait

            tick()

        runner.run(TagUnits(runner.deal(pending), work, model, runner.flags), wait)
        tick()
        self._refuse_changed(pending)
        if not runner.is_local and list_units(self.run.units_folder).files == committed.files:
            raise PipelineError(f"the workers' units did not reach {self.run.path}: put it on storage that they share")
        storage.remove_folder(self.run.private("models"))

    def _manifest(self, earlier: Manifest | None) -> Manifest:
        model = {"name": self.model.name, "hash": self.model.hash, "gate": self.choice.gate}
        if earlier is None:
            return Manifest(model, default_options(self.model.min_confidence))
        if (earlier.model["hash"], earlier.model["gate"]) != (model["hash"], model["gate"]):
            was = f"--model {earlier.model['name']}{'' if earlier.model['gate'] else ' --no-gate'}"
            if (earlier.model["name"], earlier.model["gate"]) == (model["name"], model["gate"]):
                was += " as it was then, and it has changed since"
            raise PipelineError(
                f"{self.run.path} was mined with {was}: use that model, another --out, or --overwrite to start afresh"
            )
        return earlier

    def _refuse_losing(self, manifest: Manifest, files: list[InputFile]) -> None:
        """A forgotten or mistyped reading option would trade a file's claims, and hours of tagging, for rejects."""
        reading = self._reading_as_stored()
        reread = {e.file.path for e in manifest.inputs if e.documents and manifest.shards[e.shard].reading != reading}
        for file in files:
            if file.path in reread and (reason := refusal(file, self.reading)):
                raise PipelineError(
                    f"{file.source} was mined with other reading options, and these give only rejects ({reason}): "
                    "give those in manifest.json, or --overwrite to start afresh"
                )

    def _reading_as_stored(self) -> dict[str, Any]:
        format = self.reading.format
        if callable(format):
            format = f"{format.__module__}:{getattr(format, '__qualname__', type(format).__qualname__)}"
        stored = asdict(replace(self.reading, format=format)) | {"keep_text": self.keep_text}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in stored.items()}

    def _for_cluster(self) -> ModelChoice:
        """A model of the user's own travels through the run folder."""
        choice = self.choice
        if self.model.folder == SHIPPED.resolve() and choice.name in ("default", "fast"):
            return choice
        copy = self.run.private(f"models/{self.model.hash[:16]}")
        storage.copy_folder(str(self.model.folder), copy)
        return replace(choice, name=copy + ":fast" * choice.name.endswith(":fast"))

    def _refuse_changed(self, tagged: list[Pending]) -> None:
        """Workers that read a file at different times may have seen different files."""
        for shard in tagged:
            for file in shard.files if shard.shareable else ():
                now = look_again(file)
                if now and not now.same_content(file) and not now.hashed().same_content(file):
                    storage.remove_folder(f"{self.run.units_folder}/{shard.name}")
                    raise PipelineError(
                        f"{file.source} changed while it was mined: give the same command again, without --overwrite"
                    )
