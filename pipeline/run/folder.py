"""The run folder: where things lie, which of them are ours, and opening one for writing."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from causemine.graph.layout import (
    GRAPHML_FILE,
    MANIFEST,
    PRIVATE_FOLDER,
    RDF_FILE,
    TABLES,
    UNITS_FOLDER,
)
from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.run.lock import locked
from causemine.pipeline.run.manifest import Manifest, parse_manifest

_PART = re.compile(r"part-\d{5,}(-\d{4,})?\.parquet")


@dataclass(frozen=True)
class RunFolder:
    """A run that this job holds the lock of."""

    path: str
    check_lock: Callable[[], None]

    def private(self, name: str) -> str:
        return f"{self.path}/{PRIVATE_FOLDER}/{name}"

    @property
    def units_folder(self) -> str:
        return self.private(UNITS_FOLDER)

    def load_manifest(self) -> Manifest | None:
        path = f"{self.path}/{MANIFEST}"
        return parse_manifest(storage.read(path), path) if storage.exists(path) else None

    def save_manifest(self, manifest: Manifest) -> None:
        self.check_lock()
        if storage.is_url(self.path):
            storage.write(f"{self.path}/{MANIFEST}", manifest.to_json())
        else:  # a kill then leaves no draft among the user's files
            storage.write(self.private(f"staging/{MANIFEST}"), manifest.to_json())
            storage.move(self.private("staging"), self.path, [MANIFEST])

    def remove_results(self) -> None:
        """Remove the tables and graph files, and leave whatever a user has put beside them."""
        self.check_lock()
        parts = [f"{table}/{name}" for table in TABLES for name in storage.list_files(f"{self.path}/{table}")]
        ours = [name for name in parts if _PART.fullmatch(name.partition("/")[2])]
        storage.remove(f"{self.path}/{name}" for name in (*ours, RDF_FILE, GRAPHML_FILE))


def locate(run: storage.PathLike) -> str:
    run = os.fspath(run)
    if not run:
        raise PipelineError("the run folder's name is empty: give a path, such as run")
    if storage.is_url(run):
        return run.rstrip("/")
    path = os.path.realpath(os.path.expanduser(run))  # noqa: PTH111 - pathlib raises for a name such as ~x
    # DuckDB cannot open these, which would show only after all the tagging.
    if re.search("[\ud800-\udfff]", path) or ("\\" in path and os.sep == "/"):
        raise PipelineError(f"{path} has a backslash or bytes that are not UTF-8: give the run another path")
    return path


@contextmanager
def open_run(path: str, *, create: bool) -> Iterator[RunFolder]:
    """Lock a run. Nothing is written into a folder that holds something else."""
    names = _names_in(path)
    # The private folder comes first, so that it marks a run whose job was killed at any moment.
    if PRIVATE_FOLDER not in names:
        if not create and not names:
            raise PipelineError(f"there is no run at {path}: give the folder that causemine mine wrote as --out")
        if not create:
            raise PipelineError(f"{path} has no {PRIVATE_FOLDER}/ to build from: give a folder as mine wrote it")
        if names:
            raise PipelineError(
                f"{path} holds {min(names)!r} and is not a run folder: give --out a new or an empty folder"
            )
    if not storage.is_url(path):
        try:
            Path(path, PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
            Path(path, PRIVATE_FOLDER, "lock").touch()
        except OSError as error:
            raise PipelineError(f"cannot write {path} ({error.strerror}): give a folder that you can write") from None
    with locked(path, f"{path}/{PRIVATE_FOLDER}") as check:
        if storage.is_url(path):  # an object store keeps no empty folder
            storage.write(f"{path}/{PRIVATE_FOLDER}/lock", b"see leases/")
        yield RunFolder(path, check)


def _names_in(path: str) -> set[str]:
    if storage.is_url(path):
        return {name.partition("/")[0] for name in storage.list_files(path)}
    if Path(path).is_file():
        raise PipelineError(f"{path} is a file: a run needs a folder")
    names = {child.name for child in Path(path).iterdir()} if Path(path).exists() else set()
    return names - {".DS_Store", ".gitkeep", "lost+found"}
