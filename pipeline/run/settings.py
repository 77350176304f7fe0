"""The threshold, aliases and base IRI of a run. Each stays as it is until a job gives another."""

import os
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from causemine.graph.iris import DEFAULT_BASE_IRI
from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.run.folder import RunFolder

if TYPE_CHECKING:
    from causemine.graph.options import BuildOptions

NO_ALIASES = ""


@dataclass(frozen=True)
class Changes:
    options: dict[str, Any]  # for the manifest
    alias_file: bytes | None

    def apply(self, run: RunFolder, options: dict[str, Any]) -> None:
        if self.alias_file is not None:  # a copy, so that `build` needs nothing but the run
            storage.write(run.private(self.options["aliases"]["copy"]), self.alias_file)
        options |= self.options


def check_changes(min_confidence: float | None, aliases: storage.PathLike | None, base_iri: str | None) -> Changes:
    """Raises before the run is touched if a value cannot be used."""
    given: dict[str, Any] = {"min_confidence": min_confidence, "base_iri": base_iri}
    options, content = {name: value for name, value in given.items() if value is not None}, None
    if options:
        from causemine.graph.options import BuildOptions

        BuildOptions(**options)
    if aliases == NO_ALIASES:
        options["aliases"] = None
    elif aliases is not None:
        from causemine.graph.concepts.aliases import parse_aliases

        parse_aliases(content := read_alias_file(aliases), path := os.fspath(aliases))
        options["aliases"] = {"file": path, "copy": f"aliases/{sha256(content).hexdigest()[:16]}.csv"}
    return Changes(options, content)


def read_alias_file(aliases: storage.PathLike) -> bytes:
    if not storage.exists(path := os.path.expanduser(aliases)):  # noqa: PTH111 - it may be a URL
        raise PipelineError(f"the alias file {path!r} does not exist: give a CSV file of wordings and names")
    return storage.read(path)


def remove_old_aliases(run: RunFolder, options: dict[str, Any]) -> None:
    copies = {f"aliases/{name}" for name in storage.list_files(run.private("aliases"))}
    storage.remove(map(run.private, copies - {(options["aliases"] or {}).get("copy")}))


def default_options(min_confidence: float) -> dict[str, Any]:
    return {"min_confidence": min_confidence, "aliases": None, "base_iri": DEFAULT_BASE_IRI}


def build_options(run: RunFolder, options: dict[str, Any]) -> "BuildOptions":
    from causemine.graph.concepts.aliases import Aliases, parse_aliases
    from causemine.graph.options import BuildOptions

    stored = options["aliases"]
    aliases = parse_aliases(storage.read(run.private(stored["copy"])), stored["file"]) if stored else Aliases()
    return BuildOptions(options["min_confidence"], aliases, options["base_iri"])
