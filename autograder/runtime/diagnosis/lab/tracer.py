"""Counts the lines of student code that run, so that the budget is the same on every machine."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NoReturn

from autograder.runtime.loading.tracebacks import STUDENT_MARK

Observer = Callable[[FrameType, str], None]

_CPU_SECONDS = 0.5  # for an edit whose one line never ends, such as a power of a power
_WRITING = os.O_WRONLY | os.O_RDWR
# The families of audit events that can reach beyond this process: to files, other processes or the network.
_REACHES_OUT = ("os.", "shutil.", "subprocess.", "_posixsubprocess.", "_winapi.", "socket.", "ctypes.", "sqlite3.")
_ONLY_LOOKS = ("os.listdir", "os.scandir", "os.walk")


class OutOfSteps(BaseException):
    """Not an `Exception`, so that student code does not catch it."""


class Tracer:
    def __init__(self) -> None:
        self.lines = 0
        self.library_calls = 0  # of Python functions that are not the student's
        self.stopped_in: list[tuple[str, int]] | None = None  # the stack, innermost first, if it ran out of lines
        self._most_lines = 0
        self._observer: Observer | None = None
        self._is_edited = False
        self._is_tracing = False  # Python's own trace function is removed once it has raised
        self._has_guard = False

    def reset(self, most_lines: int, is_edited: bool, observer: Observer | None = None) -> None:
        self.lines, self.stopped_in = 0, None
        self._most_lines, self._is_edited, self._observer = most_lines, is_edited, observer
        if is_edited and not self._has_guard:
            sys.addaudithook(self._refuse_reaching_out)
            self._has_guard = True

    @contextlib.contextmanager
    def tracing(self) -> Iterator[None]:
        outer, was_tracing, self._is_tracing = sys.gettrace(), self._is_tracing, True
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(outer)
            self._is_tracing = was_tracing

    @contextlib.contextmanager
    def safety_net(self) -> Iterator[None]:
        """Stops what counting lines cannot. Without such a timer, the worker's own time limit does."""
        if not hasattr(signal, "setitimer"):
            yield
            return
        signal.signal(signal.SIGPROF, self._time_is_up)
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _time_is_up(self, number: int, frame: FrameType | None) -> None:
        while frame and STUDENT_MARK not in frame.f_globals:  # it may be stuck in a library that the student called
            frame = frame.f_back
        if frame:
            self._stop(frame)

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if STUDENT_MARK in frame.f_globals:
            return self._on_event(frame, event, None)
        self.library_calls += 1
        return None

    def _on_event(self, frame: FrameType, event: str, _: Any) -> Any:
        self.lines += 1
        if self.lines > self._most_lines:
            self._stop(frame)
        if self._observer:
            self._observer(frame, event)
        return self._on_event

    def _stop(self, frame: FrameType | None) -> NoReturn:
        self.stopped_in = []
        while frame:
            self.stopped_in.append((frame.f_code.co_filename, frame.f_lineno))
            frame = frame.f_back
        raise OutOfSteps

    def _refuse_reaching_out(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A student's own machine confines nothing, and an edit may turn a read into a write, or drop a fork's exit."""
        if not (self._is_edited and self._is_tracing) or event in _ONLY_LOOKS:
            return
        if event.startswith(_REACHES_OUT) or (event == "open" and arguments[2] & _WRITING):
            raise PermissionError("edited code may change nothing outside its process")
