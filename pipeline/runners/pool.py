"""The driver's hold on the local worker processes."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

from causemine.pipeline.runners.waiting import in_background
from causemine.pipeline.tagging.taggers import ModelChoice

# Ctrl-C is the driver's to handle. It gives its own sys.path, so that a user's reader is found as it is there.
_START = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import pickle, sys;"
    "sys.path[:] = pickle.load(sys.stdin.buffer); from causemine.pipeline.runners.launcher import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_QUIET = {"TOKENIZERS_PARALLELISM": "false", "GRPC_VERBOSITY": "NONE"}


class Pool:
    """A launcher that imports everything once and forks workers on request. It ends when the driver does."""

    def __init__(self, scratch: str, model: ModelChoice | None) -> None:
        self._reports, report = os.pipe()
        self._launcher = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            pass_fds=[report],
            env=os.environ | _ONE_THREAD | _QUIET,
        )
        os.close(report)
        self._closing = False
        self.failure = in_background(self._first_report)  # ends with the cause once anything goes wrong
        self._send(sys.path)
        self._send((report, scratch, model))

    def start_workers(self, address: str, worker_ids: list[str]) -> None:
        self._send((address, worker_ids))

    def close(self) -> None:
        assert self._launcher.stdin
        self._closing = self._closing or self._launcher.poll() is None
        with suppress(BrokenPipeError):
            self._launcher.stdin.close()
        try:
            self._launcher.wait(0.3)
        except subprocess.TimeoutExpired:  # it is still importing
            self._launcher.kill()
            self._launcher.wait()

    def _send(self, message: Any) -> None:
        assert self._launcher.stdin
        with suppress(BrokenPipeError):  # `failure` tells why
            pickle.dump(message, self._launcher.stdin)
            self._launcher.stdin.flush()

    def _first_report(self) -> str:
        with open(self._reports, encoding="utf-8", errors="replace") as reports:  # noqa: PTH123
            cause = reports.readline().strip()
        return cause or ("" if self._closing else f"the workers' launcher ended with status {self._launcher.wait()}")
