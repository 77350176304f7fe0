"""How many cores this process may use."""

import os
from pathlib import Path


def usable_cores() -> int:
    """Also within a container's CPU quota, which the count of cores does not show."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text(encoding="ascii").split())
    except (OSError, ValueError):  # no such file, or "max"
        return cores
    return min(cores, -(-quota // period))
