"""Starts forks, and ends them with their descendants."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Callable

from autograder.runtime.protocol.channel import OUT_OF_MEMORY

_PR_SET_CHILD_SUBREAPER = 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def fork(work: Callable[[], object]) -> int:
    if pid := os.fork():
        return pid
    status = 1
    try:
        work()
        status = 0
    except MemoryError:
        status = OUT_OF_MEMORY
    finally:
        os._exit(status)


def end_group(leader: int) -> int:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(OSError):
            kill(leader, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(leader, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-leader, 0)
    return status


def adopt_orphans() -> None:
    if _prctl:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
