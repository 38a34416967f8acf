"""Limits that the operating system holds a process to, and its forks."""

import contextlib
import sys
from pathlib import Path

from autograder.runtime.worker.scratch import MAX_FILE_BYTES

_LIBRARY_CODE_BYTES = 512 * 2**20  # for the parts of a library that only the student imports


def limit_files() -> None:
    _set_limits(RLIMIT_CORE=0, RLIMIT_FSIZE=MAX_FILE_BYTES, RLIMIT_NOFILE=64)


def limit_memory(memory_mb: int, has_libraries: bool) -> None:
    """To that much more than is in use now. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        pages = Path("/proc/self/statm").read_bytes().split()
        addresses, data = (int(pages[column]) * resource.getpagesize() for column in (0, 5))
        allowance = memory_mb * 2**20
        # Shared memory is not data, so addresses are limited too.
        addresses += _LIBRARY_CODE_BYTES if has_libraries else 0
        _set_limits(RLIMIT_DATA=data + allowance, RLIMIT_AS=addresses + allowance)


def _set_limits(**limits: int) -> None:
    import resource  # Windows has none

    for name, value in limits.items():
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(getattr(resource, name), (value, value))
