"""Files on a local disk, or behind a URL that Beam's FileSystems opens.

Local paths bypass Beam, which takes their brackets for patterns and does not write atomically.
"""

import glob
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from causemine.extractor.errors import require_extra
from causemine.pipeline.beam_loading import load_beam
from causemine.pipeline.errors import PipelineError, describe

PathLike = str | os.PathLike[str]


def is_url(path: str) -> bool:
    return "://" in path and bool(re.match(r"[a-zA-Z][-a-zA-Z0-9+.]*://", path))


def connect(flags: Sequence[str], paths: Iterable[str]) -> None:
    """Get the driver ready for those of the paths that are URLs. Raises if an S3 bucket is out of reach."""
    if urls := list(filter(is_url, paths)):
        options = use_options(flags)
        for url in {url.split("/")[2]: url for url in urls if url.startswith("s3://")}.values():
            require_extra("s3", url, "boto3")
            from causemine.pipeline.s3 import check_access

            check_access(url, options)


def use_options(flags: Sequence[str]) -> Any:
    """Give this process Beam's options, among which are a storage's address and credentials."""
    load_beam()
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions

    if find_spec("boto3"):
        from causemine.pipeline.s3 import share_clients

        share_clients()
    FileSystems.set_options(options := PipelineOptions(list(flags)))
    return options


def open_stream(path: str) -> IO[bytes]:
    """The bytes as they are stored. Beam's own decompression takes a truncated file for a whole one."""
    if not is_url(path):
        return Path(path).open("rb")
    with _remote(path) as files:
        return files.open(path, compression_type="uncompressed")


def read(path: str) -> bytes:
    if not is_url(path):
        return Path(path).read_bytes()
    with open_stream(path) as stream, _remote(path):
        return stream.read()


def write(path: str, content: bytes | memoryview, *, durable: bool = True) -> None:
    """The file appears whole or not at all. A durable one also survives a power cut."""
    if is_url(path):
        with _remote(path) as files, files.create(path, compression_type="uncompressed") as stream:
            stream.write(content)
        return
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, path) from None


def match(pattern: str) -> list[Any]:
    """Beam's FileMetadata for each file behind a URL with wildcards."""
    with _remote(pattern) as files:
        return [file for file in files.match([pattern])[0].metadata_list if not file.path.endswith("/")]


def list_files(folder: str) -> list[str]:
    """Everything below a folder, relative to it and sorted. A missing folder holds nothing."""
    if is_url(folder):
        return sorted(file.path[len(folder) + 1 :] for file in match(f"{glob.escape(folder)}/**"))
    walk = ((Path(parent).relative_to(folder).parts, names) for parent, _, names in os.walk(folder))
    return sorted("/".join((*parts, name)) for parts, names in walk for name in names)


def exists(path: str) -> bool:
    if not is_url(path):
        return Path(path).is_file()
    with _remote(path) as files:
        return files.exists(path)


def remove(paths: Iterable[str]) -> None:
    urls = []
    for path in paths:
        if is_url(path):
            urls.append(path)
        else:
            Path(path).unlink(missing_ok=True)
    if urls:
        with _remote(urls[0]) as files:
            files.delete(urls)


def remove_folder(folder: str) -> None:
    if is_url(folder):
        remove(f"{folder}/{name}" for name in list_files(folder))
    elif Path(folder).exists():
        shutil.rmtree(folder)


def move(origin: str, target: str, names: list[str]) -> None:
    """Move files between two folders on one storage, or from a local folder to a URL."""
    if is_url(origin):
        with _remote(target) as files:
            files.rename([f"{origin}/{name}" for name in names], [f"{target}/{name}" for name in names])
        return
    for name in names:
        if is_url(target):
            with (
                _remote(target) as files,
                Path(origin, name).open("rb") as local,
                files.create(f"{target}/{name}", compression_type="uncompressed") as stream,
            ):
                shutil.copyfileobj(local, stream, 2**23)
        else:
            Path(target, name).parent.mkdir(exist_ok=True)
            Path(origin, name).replace(Path(target, name))


def copy_folder(origin: str, target: str) -> None:
    """Each file passes through memory."""
    for name in list_files(origin):
        write(f"{target}/{name}", read(f"{origin}/{name}"), durable=False)


@contextmanager
def _remote(url: str) -> Iterator[Any]:
    load_beam()
    from apache_beam.io.filesystems import FileSystems

    try:
        FileSystems.get_filesystem(url)
    except ValueError:
        raise PipelineError(f"Beam has no file system for {url}: give a local path, s3://, gs:// or hdfs://") from None
    try:
        yield FileSystems
    except Exception as error:  # each storage's client has errors of its own
        cause = next(iter((getattr(error, "exception_details", None) or {}).values()), error)
        raise PipelineError(f"cannot use {url} ({describe(cause)}): check the address and the credentials") from error
