"""Keeping a second job out of a run."""

import glob
import os
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

from causemine.pipeline import storage
from causemine.pipeline.errors import PipelineError

LEASE_SECONDS, RENEW_SECONDS = 120, 20


@contextmanager
def locked(run: str, private: str) -> Iterator[Callable[[], None]]:
    """Gives a function that raises if the lock has been lost since."""
    with (_leased if storage.is_url(run) else _held)(run, private) as check:
        yield check


@contextmanager
def _held(run: str, private: str) -> Iterator[Callable[[], None]]:
    """The operating system's lock, which ends with the process however that ends."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(f"{private}/lock").acquire(blocking=False)
    except Timeout:
        raise PipelineError(f"another job is writing {run}: wait for it to end, or use another folder") from None
    with held:
        yield lambda: None


@contextmanager
def _leased(run: str, private: str) -> Iterator[Callable[[], None]]:
    """Object stores have no locks. Each job writes a lease and then looks for others, so two never both miss."""
    mine = f"{private}/leases/{_host()}@{os.getpid()}@{uuid.uuid4().hex}"
    ended, lost = threading.Event(), threading.Event()

    def renew() -> None:
        while not ended.wait(RENEW_SECONDS):
            with suppress(PipelineError):  # the next try may reach the storage again
                if not storage.exists(mine):
                    return lost.set()
                storage.write(mine, b"held")
        return None

    def check() -> None:
        if lost.is_set() or not storage.exists(mine):
            raise PipelineError(f"another job took over {run} while this one was stalled: let that one finish")

    renewing = threading.Thread(target=renew, daemon=True)
    storage.write(mine, b"held")
    renewing.start()
    try:
        leases = {file.path: file.last_updated_in_seconds for file in storage.match(f"{glob.escape(private)}/leases/*")}
        now = leases.pop(mine)  # by the storage's own clock
        for lease, renewed in leases.items():
            host, process, _ = lease.rpartition("/")[2].split("@")
            if now - renewed < LEASE_SECONDS and not (host == _host() and _has_ended(int(process))):
                raise PipelineError(
                    f"another job is writing {run} from {host}: wait for it to end, "
                    f"or {LEASE_SECONDS} seconds if it was killed"
                )
        storage.remove(leases)
        yield check
    finally:
        ended.set()
        renewing.join()
        with suppress(PipelineError):  # it runs out anyway
            storage.remove([mine])


def _host() -> str:
    return quote(socket.gethostname(), safe="")


def _has_ended(process: int) -> bool:
    if os.name != "posix":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
