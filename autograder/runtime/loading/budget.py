"""Cuts a top-level statement short: soon if no graded code can depend on it, and otherwise when time runs out.

The clock counts processor time and sleep, so a busy machine cuts nothing that an idle one would finish.
"""

import _thread
import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType, FrameType

_FREE_SECONDS = 0.02  # any statement may take this long before it is asked whether it matters
_TICK = 0.01
_SIGNAL = getattr(signal, "SIGPROF", signal.SIGINT)  # students use SIGALRM themselves
_MAX_CUTS = 50  # that a statement may swallow with a bare `except`
_real_sleep = time.sleep


class Cut(BaseException):
    """Raised inside a statement. `after` is the limit that it reached, or None if it did not matter."""

    def __init__(self, after: float | None = None) -> None:
        self.after = after


@dataclass
class _Running:
    code: CodeType
    might_matter: Callable[[], bool]
    start: float
    limit: float
    matters: bool | None = None  # not asked yet
    cuts: int = 0


class Budget:
    """`seconds` is the whole submission's time. Set-up may use half of it."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._slept = 0.0
        self._start = self._now()
        self._running: list[_Running] = []  # a statement that imports a file waits for that file's statements
        self._is_deciding = False
        if threading.current_thread() is threading.main_thread():
            signal.signal(_SIGNAL, lambda _, frame: self._decide(frame))

    @contextlib.contextmanager
    def watching(self, code: CodeType, might_matter: Callable[[], bool], has_overrun: bool) -> Iterator[None]:
        """Raise `Cut` in `code` when its time is up. One that `has_overrun` before is not waited out again."""
        used = self._now() - self._start
        # After one statement has used up the half, later ones still get some time, and a fifth is left for checks.
        limit = max(self._seconds / 2 - used, (self._seconds * 0.8 - used) / 2, _FREE_SECONDS)
        running = _Running(code, might_matter, self._now(), self._seconds / 30 if has_overrun else limit)
        with contextlib.nullcontext() if self._running else self._ticking():
            self._running.append(running)
            try:
                yield
            finally:
                self._running.remove(running)

    def expect_delay(self, seconds: float = _FREE_SECONDS) -> None:
        """The statement is about to do something slow, during which it cannot be cut."""
        self._decide(sys._getframe(), seconds)

    def _decide(self, frame: FrameType | None, ahead: float = 0) -> None:
        if not self._running or self._is_deciding:
            return
        running = self._running[-1]
        spent = self._now() - running.start + ahead
        if spent < _FREE_SECONDS or not _can_be_cut(frame, running.code):
            return
        if running.matters is None:
            self._is_deciding = True
            try:
                running.matters = running.might_matter()
            finally:
                self._is_deciding = False
        if running.matters and spent < running.limit:
            return
        running.cuts += 1
        if running.cuts > _MAX_CUTS:
            os._exit(1)  # the grader then loads the submission again, without this statement
        raise Cut(running.limit if running.matters else None)

    def _now(self) -> float:
        return time.process_time() + self._slept

    def _sleep(self, seconds: float) -> None:
        self.expect_delay(seconds)
        self._slept += seconds
        _real_sleep(seconds)

    @contextlib.contextmanager
    def _ticking(self) -> Iterator[None]:
        time.sleep = self._sleep  # type: ignore[assignment]
        stop = _start_timer() if hasattr(signal, "setitimer") else _start_thread()
        try:
            yield
        finally:
            stop()
            if time.sleep == self._sleep:
                time.sleep = _real_sleep


def _can_be_cut(frame: FrameType | None, code: CodeType) -> bool:
    """Whether `frame` is inside the statement, and in no import, which would leave a library half made."""
    while frame and frame.f_code is not code:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return False
        frame = frame.f_back
    return frame is not None


def _start_timer() -> Callable[[], object]:
    signal.setitimer(signal.ITIMER_PROF, _TICK, _TICK)
    return lambda: signal.setitimer(signal.ITIMER_PROF, 0)


def _start_thread() -> Callable[[], object]:
    """Windows has no timers that send signals."""
    stopped = threading.Event()

    def tick() -> None:
        while not stopped.wait(_TICK):
            _thread.interrupt_main(_SIGNAL)

    threading.Thread(target=tick, daemon=True).start()
    return stopped.set
