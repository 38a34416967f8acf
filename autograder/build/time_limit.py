"""A time limit for the course's own code, which build runs in its own process."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import NoReturn

from autograder.runtime.text import points


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` in the block once it has run for `seconds`, where the system has timers."""

    def interrupt(*_: object) -> NoReturn:
        raise TimeoutError(f"it did not finish within {points(seconds)} s")

    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    outer = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer)
