"""A run's RDF in Oxigraph. It is loaded once into the user's cache folder, so that a run can be read-only."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import RdfFormat, Store

from causemine.graph.errors import GraphError
from causemine.graph.exports.rdf_file import rdf_file
from causemine.graph.layout import (
    RDF_FILE,
)
from causemine.graph.queries.run import REBUILD, Run
from causemine.graph.queries.tables import Filters

STORES_PER_RUN = 3  # one for each set of filters that was used lately


def open_store(run: Run, filters: Filters) -> Store:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "causemine" / "sparql"  # noqa: PTH111
    home = cache / _digest(run.folder)
    version = _digest(run.manifest, _stamp(run.folder / RDF_FILE), *map(_stamp, run.files("edges")))
    stored = home / f"{version}-{_digest(sorted(item for item in filters.items() if item[1]))}"
    # A store that is missing, or was damaged by a cleaner of caches, is made again.
    with suppress(OSError, RuntimeError):
        return Store.read_only(str(stored))
    try:
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        home.mkdir(exist_ok=True)
        (home / "run").write_bytes(os.fsencode(run.folder))
        _prune(cache, home, version)
        loading = TemporaryDirectory(prefix=f"{version}-loading-", dir=home)
    except OSError:  # with no cache folder to write in, each query loads the RDF
        return _load(Store(), run, filters)
    with loading:
        _load(Store(Path(loading.name) / "store"), run, filters).flush()
        with suppress(OSError, RuntimeError):  # another query was quicker
            return Store.read_only(str(stored))
        shutil.rmtree(stored, ignore_errors=True)
        with suppress(OSError):
            (Path(loading.name) / "store").rename(stored)
    return Store.read_only(str(stored))


def _load(store: Store, run: Run, filters: Filters) -> Store:
    from tqdm import tqdm

    with rdf_file(run, filters) as file:
        size = os.fstat(file.fileno()).st_size
        try:
            # The bar shows on a terminal only.
            with tqdm.wrapattr(file, "read", size, desc="Loading the RDF", delay=1, leave=False, disable=None) as read:
                store.bulk_load(read, RdfFormat.TURTLE)
        except SyntaxError as error:
            raise GraphError(f"the RDF of {run.folder} is damaged ({error}): {REBUILD}") from None
    return store


def _prune(cache: Path, home: Path, version: str) -> None:
    """Drop the stores of runs that are gone, of this run's earlier builds, and of its oldest filters."""
    gone = [name.parent for name in cache.glob("*/run") if not Path(os.fsdecode(name.read_bytes())).exists()]
    stores = sorted(home.glob("*-*"), key=lambda store: store.stat().st_mtime, reverse=True)
    current = [store for store in stores if store.name.startswith(version)][: STORES_PER_RUN - 1]
    for folder in (*gone, *(store for store in stores if store not in current)):
        shutil.rmtree(folder, ignore_errors=True)


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat() if file.exists() else None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
