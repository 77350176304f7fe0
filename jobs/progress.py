"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import shutil
import sys
from time import monotonic

from tqdm import tqdm

from causemine.pipeline.summary import Progress

STAGES = {"count": "Counting claims into edges", "finish": "Writing the graph"}
LOG_SECONDS = 10
_WORDS = "{percentage:3.0f}% of {total_fmt}B, {rate_fmt}, {remaining} left"


class ProgressLine:
    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._first: tuple[float, int] | None = None  # the rate counts only this job's own work
        self._shown, self._ended, self._last = 0.0, False, ""

    def __call__(self, progress: Progress) -> None:
        now = monotonic()
        if progress.stage != "tag":
            self._show(f"{STAGES[progress.stage]}...")
            return
        started, resumed_at = self._first = self._first or (now, progress.done)
        ended = progress.done == progress.total and not self._ended
        if self._terminal or not self._last or ended or now - self._shown >= LOG_SECONDS:
            self._shown, self._ended = now, progress.done == progress.total
            self._show(
                tqdm.format_meter(
                    progress.done,
                    progress.total or None,
                    now - started,
                    ncols=min(shutil.get_terminal_size().columns - 1, 90) if self._terminal else None,
                    unit="B",
                    unit_scale=True,
                    initial=resumed_at,
                    bar_format=f"Tagging {'{bar} ' * self._terminal}{_WORDS}" if progress.total else "Tagging",
                )
            )

    def clear(self) -> None:
        if self._terminal:
            self._show("")

    def _show(self, line: str) -> None:
        if line != self._last:
            sys.stderr.write(f"\r\x1b[K{line}" if self._terminal else f"{line}\n")
            sys.stderr.flush()
        self._last = line
