"""From the paths that a user gives to the files that they mean."""

import glob
import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from causemine.graph.layout import (
    PRIVATE_FOLDER,
)
from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError
from causemine.pipeline.storage import PathLike

if TYPE_CHECKING:
    from apache_beam.io.filesystem import FileMetadata

_Entry = Path | os.DirEntry[str]
_PACKED = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd|parquet)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class InputFile:
    path: str  # absolute, or a URL
    size: int
    stamp: str  # changes whenever the file may have
    sha256: str | None = None  # of a local file, so that a touched or moved one is recognised
    limit: int | None = None  # only this many of its documents are mined

    @property
    def source(self) -> str:
        """The path as the tables hold it, also where the file's name is not valid Unicode."""
        return os.fsencode(self.path).decode(errors="backslashreplace")

    @property
    def weight(self) -> int:
        """A guess at the length of the text to be mined."""
        weight = self.size * (3 if _PACKED.search(self.path) else 1) + 200
        return weight if self.limit is None else min(weight, self.limit * 5000)

    def hashed(self) -> "InputFile":
        if storage.is_url(self.path):
            return self
        try:
            with open(self.path, "rb", buffering=0) as file:  # noqa: PTH123 - there may be a million small files
                return replace(self, sha256=hashlib.file_digest(file, "sha256").hexdigest())
        except OSError:  # the reader meets it too, and reports it
            return self

    def same_content(self, other: "InputFile") -> bool:
        if self.sha256 and other.sha256:
            return self.sha256 == other.sha256
        return (self.size, self.stamp) == (other.size, other.stamp)


@dataclass
class Inputs:
    files: list[InputFile] = field(default_factory=list)  # in the order given; a folder's by name
    hidden: int = 0  # files and folders passed over because their names start with a dot
    runs: set[str] = field(default_factory=set)  # run folders passed over, with whatever else lies in them


def as_patterns(inputs: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(name) for name in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]


def find_inputs(patterns: Iterable[PathLike]) -> Inputs:
    """Files, folders, globs and URLs. A file that is named twice counts once, and run folders are passed over."""
    found = Inputs()
    seen: set[str] = set()
    for pattern in as_patterns(patterns):
        try:
            files = list(_remote_files(pattern, found) if storage.is_url(pattern) else _local(pattern, found))
        except PermissionError as error:
            raise PipelineError(f"cannot look into {error.filename}: get permission, or name other inputs") from None
        for identity, file in files:
            if identity not in seen:
                seen.add(identity)
                found.files.append(file)
    return found


def look_again(file: InputFile) -> InputFile | None:
    """The file as it is now, or None if it is gone."""
    if storage.is_url(file.path):
        return next(map(_from_metadata, storage.match(glob.escape(file.path))), None)
    return _from_disk(Path(file.path)) if Path(file.path).exists() else None


def _local(pattern: str, found: Inputs) -> Iterator[tuple[str, InputFile]]:
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    literal = os.path.lexists(pattern)  # a name with brackets is a name first
    matches = [pattern] if literal else sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
    if not matches or (literal and not Path(pattern).exists()):
        raise PipelineError(f"no file matches {pattern!r}: give a file, a folder, a glob or a URL such as s3://...")
    walked: set[Path] = set()
    for path in map(Path, matches):
        if path.is_dir():
            if literal and (path / PRIVATE_FOLDER).is_dir():
                raise PipelineError(f"{path} is a run folder: give it to --out, or to causemine build")
            files: Iterable[_Entry] = (
                _walk(path.resolve(), found, walked) if literal or not _in_run(path, found) else ()
            )
        else:
            # The file's own link stays unresolved, since its name tells the format.
            files = [path.parent.resolve() / path.name] if literal or not _in_run(path.parent, found) else []
        for file in files:
            yield os.path.realpath(file) if file.is_symlink() else os.fspath(file), _from_disk(file)


def _in_run(folder: Path, found: Inputs) -> bool:
    return any(_is_run(parent, found) for parent in (folder, *folder.parents))


def _is_run(folder: Path, found: Inputs) -> bool:
    if is_run := (folder / PRIVATE_FOLDER).is_dir():
        found.runs.add(str(folder.resolve()))
    return is_run


def _walk(folder: Path, found: Inputs, walked: set[Path]) -> Iterator[_Entry]:
    if folder in walked or _is_run(folder, found):
        return
    walked.add(folder)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            found.hidden += 1
        elif entry.is_dir():
            yield from _walk(Path(entry).resolve(), found, walked)
        else:
            yield entry


def _from_disk(entry: _Entry) -> InputFile:
    path = os.fspath(entry)
    try:
        status = entry.stat()
    except OSError:  # such as a broken link, which the reader reports
        return InputFile(path, 0, "")
    if not stat.S_ISREG(status.st_mode):
        raise PipelineError(f"{path} is a pipe or a device, and inputs are read more than once: save it to a file")
    return InputFile(path, status.st_size, f"{status.st_mtime_ns}/{status.st_ctime_ns}")


def _remote_files(pattern: str, found: Inputs) -> Iterator[tuple[str, InputFile]]:
    folder = pattern.rstrip("/")
    named = [] if pattern.endswith("/") or folder.count("/") < 3 else storage.match(glob.escape(pattern))
    below = [] if named else storage.match(f"{glob.escape(folder)}/**")
    matches = named or below or (storage.match(pattern) if re.search(r"[*?[]", pattern) else [])
    if not matches:
        raise PipelineError(f"no file matches {pattern!r}: check the bucket and the path")
    marker = f"/{PRIVATE_FOLDER}/"
    found.runs |= {file.path.partition(marker)[0] for file in matches if marker in file.path}
    runs = tuple(f"{run}/" for run in found.runs) if not named else ()
    for file in sorted(matches, key=lambda file: file.path):
        if below and "/." in file.path[len(folder) :]:
            found.hidden += 1
        elif not file.path.startswith(runs):
            yield file.path, _from_metadata(file)


def _from_metadata(file: "FileMetadata") -> InputFile:
    # A listing and a look-up give the time with different precision.
    return InputFile(file.path, file.size_in_bytes, str(int(file.last_updated_in_seconds)))
