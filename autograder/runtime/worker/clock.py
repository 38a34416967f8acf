"""The clock that time limits run on. It stands still while other programs keep a submission from the processor."""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

_OWN_STATISTICS = "/proc/self/schedstat"
_CROWDED = 0.2  # the share of the time that was lost, above which a machine counts as loaded
_PROBE_SECONDS = 0.1

CAN_TELL_WAITING = os.path.exists(_OWN_STATISTICS)  # only Linux does, and not inside every container


class FairClock:
    """One submission's time. A worker that sleeps, or whose own processes crowd each other, is not kept waiting."""

    def __init__(self) -> None:
        self.lost = 0.0  # seconds, to other programs
        self._start, self._own_start = time.monotonic(), _statistics(_OWN_STATISTICS)
        self._threads: dict[Path, tuple[float, float]] = {}  # the worker's, as last seen
        self._paused = 0.0

    def now(self) -> float:
        return time.monotonic() - self._start - self.lost

    def note_pause(self, seconds: float) -> None:
        """The grader was stopped as a whole, as a suspended job or virtual machine is."""
        self._paused += seconds

    def update(self, processes: Iterable[Path]) -> None:
        """Account for the worker's `processes`, given by their folders in /proc, and for the grader that calls them."""
        for process in processes:
            with contextlib.suppress(OSError):
                for thread in (process / "task").iterdir():
                    self._threads[thread] = max(self._threads.get(thread, (0, 0)), _statistics(thread / "schedstat"))
        own_ran, own_waited = (now - start for now, start in zip(_statistics(_OWN_STATISTICS), self._own_start))
        ran = own_ran + sum(ran for ran, _ in self._threads.values())
        waited = own_waited + sum(waited for _, waited in self._threads.values()) + self._paused
        without_processor = time.monotonic() - self._start - ran
        self.lost = max(self.lost, min(waited, without_processor))

    def was_crowded(self) -> bool:
        """Whether the machine was loaded. Code runs slower then even while it has a processor, as caches are shared."""
        if CAN_TELL_WAITING:
            return self.lost > _CROWDED * (time.monotonic() - self._start)
        start, used = time.monotonic(), time.thread_time()
        while (elapsed := time.monotonic() - start) < _PROBE_SECONDS:
            pass
        return time.thread_time() - used < (1 - _CROWDED) * elapsed


def _statistics(schedstat: Path | str) -> tuple[float, float]:
    """The seconds for which a thread has run, and for which it was ready to run but had to wait."""
    try:
        with open(schedstat, "rb", buffering=0) as file:
            ran, waited, _ = file.read(100).split()
    except (OSError, ValueError):
        return 0, 0
    return int(ran) / 1e9, int(waited) / 1e9
