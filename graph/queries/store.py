"""A run's RDF in Oxigraph. What queries need is loaded once into the user's cache folder, so a run can be read-only."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from pyoxigraph import RdfFormat, Store

from causemine.graph.exports.rdf_file import rdf_file
from causemine.graph.layout import (
    RDF_FILE,
)
from causemine.graph.queries.run import Run
from causemine.graph.queries.tables import Filters
from causemine.graph.rdf import all_predicates

STORES_PER_RUN = 3  # the latest, for other filters or fewer predicates
FEW_EDGES = 3000  # these load in less time than it takes to find out which triples a query needs
# A store's name ends in a number, with a bit for each of these that it holds.
PREDICATES = all_predicates()
EVERY = 2 ** len(PREDICATES) - 1


def open_store(run: Run, filters: Filters, query: str) -> Store:
    """A store with all the triples that the query can match."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "causemine" / "sparql"  # noqa: PTH111
    home = cache / _digest(run.folder)
    try:
        cache.mkdir(parents=True, exist_ok=True, mode=0o700)
        home.mkdir(exist_ok=True)
        lock = FileLock(home / "lock").acquire()
    except OSError:  # with no cache folder to write in, each query loads the RDF
        return _load(Store(), run, filters, _wanted(run, query))
    with lock:
        return _cached(home, run, filters, query)


def _cached(home: Path, run: Run, filters: Filters, query: str) -> Store:
    version = _digest(run.manifest, PREDICATES, _stamp(run.folder / RDF_FILE), *map(_stamp, run.files("edges")))
    stem = f"{version}-{_digest(sorted(item for item in filters.items() if item[1]))}"
    held = max((int(store.suffix[1:]) for store in home.glob(f"{stem}.*")), key=int.bit_count, default=0)
    wanted, earlier = EVERY if held == EVERY else _wanted(run, query), home / f"{stem}.{held}"
    try:
        store = Store.read_only(str(earlier))
        if not wanted & ~held:
            return store
    except (OSError, RuntimeError):  # a store that is missing, or was damaged by a cleaner of caches, is made again
        shutil.rmtree(earlier, ignore_errors=True)
        held = 0
    (home / "run").write_bytes(os.fsencode(run.folder))
    _prune(home, version, earlier)
    with TemporaryDirectory(prefix="loading-", dir=home) as loading:
        draft, stored = Path(loading, "store"), home / f"{stem}.{held | wanted}"
        if held:  # another query may still be reading it
            shutil.copytree(earlier, draft)
        _load(Store(draft), run, filters, wanted & ~held).flush()
        shutil.rmtree(stored, ignore_errors=True)
        draft.rename(stored)
    return Store.read_only(str(stored))


def _wanted(run: Run, query: str) -> int:
    if run.manifest.get("counts", {}).get("edges", 0) <= FEW_EDGES:
        return EVERY
    from causemine.graph.queries.predicates import predicates_in

    named = predicates_in(query)
    return sum(1 << bit for bit, predicate in enumerate(PREDICATES) if named is None or predicate in named)


def _load(store: Store, run: Run, filters: Filters, wanted: int) -> Store:
    from tqdm import tqdm

    predicates = None if wanted == EVERY else {name for bit, name in enumerate(PREDICATES) if wanted >> bit & 1}
    with rdf_file(run, filters, predicates) as file:
        size = os.fstat(file.fileno()).st_size
        # The bar shows on a terminal only.
        with tqdm.wrapattr(file, "read", size, desc="Loading the RDF", delay=1, leave=False, disable=None) as read:
            store.bulk_load(read, RdfFormat.TURTLE)
    return store


def _prune(home: Path, version: str, needed: Path) -> None:
    """Drop the stores of runs that are gone, of this run's earlier builds and killed loads, and its oldest others."""
    stores = sorted(home.glob("*-*"), key=lambda store: (store == needed, store.stat().st_mtime), reverse=True)
    current = [store for store in stores if store.name.startswith(version)][: STORES_PER_RUN - 1]
    for store in set(stores) - set(current):
        shutil.rmtree(store, ignore_errors=True)
    for name in home.parent.glob("*/run"):
        with suppress(OSError):  # a query about another run may be pruning too
            if not Path(os.fsdecode(name.read_bytes())).exists():
                shutil.rmtree(name.parent)


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat() if file.exists() else None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
