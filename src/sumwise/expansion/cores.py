"""How many threads are worth starting."""

import os

# With more, problems would wait for each other's turn in Python.
_MOST = 8


def usable_cores() -> int:
    """Of those that this process may run on, which `taskset` or a container may have cut down."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _MOST)
