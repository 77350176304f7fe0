"""Tell a finished run from anything else."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causemine.graph.errors import GraphError
from causemine.graph.iris import DEFAULT_BASE_IRI
from causemine.graph.layout import (
    FORMAT_VERSION,
    MANIFEST,
)
from causemine.graph.sql import parquet_files

REBUILD = "run `causemine build` on it to write it again"


@dataclass(frozen=True, slots=True)
class Run:
    folder: Path
    manifest: dict[str, Any]

    @property
    def base_iri(self) -> str:
        return self.manifest.get("options", {}).get("base_iri", DEFAULT_BASE_IRI)

    @property
    def has_aliases(self) -> bool:
        return bool(self.manifest.get("options", {}).get("aliases"))

    def files(self, table: str) -> list[Path]:
        if not (files := parquet_files(self.folder / table)):
            raise GraphError(f"{self.folder} has lost its {table}/ table: {REBUILD}")
        return files


def open_run(path: str | Path) -> Run:
    if "://" in str(path):
        raise GraphError(f"{path} is not a local folder, which queries need: copy the run to this machine first")
    folder = Path(os.path.expanduser(path)).resolve()  # noqa: PTH111 - pathlib raises for a name such as ~x
    if not folder.exists():
        raise GraphError(f"{path} does not exist: give the folder that `causemine mine` had as --out")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        manifest = None
    if not isinstance(manifest, dict) or not isinstance(version := manifest.get("format_version"), int):
        raise GraphError(
            f"{path} is not a run, as it has no manifest.json of causemine's: "
            "give the folder that `causemine mine` had as --out"
        )
    if version > FORMAT_VERSION:
        raise GraphError(
            f"{path} has format version {version}, and this causemine reads up to {FORMAT_VERSION}: upgrade causemine"
        )
    if manifest.get("complete") is not True:
        raise GraphError(
            f"{path} is incomplete, as its job was stopped or is still running: "
            "wait for it, or give the same command again to finish it"
        )
    return Run(folder, manifest)
