"""Stops a worker that overruns its time or its disk space, which unblocks whoever is waiting on its pipes."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from autograder.runtime.worker.clock import FairClock
from autograder.runtime.worker.launcher import Launcher
from autograder.runtime.worker.scratch import MAX_NEW_BYTES

_TICK = 0.025
_SEARCH_SECONDS = 0.25  # between looks through all processes
_PAUSE_SECONDS = 0.5  # a tick that comes this late shows that the grader itself was stopped


class Watchdog:
    def __init__(self, launcher: Launcher) -> None:
        self.verdict = ""  # "timeout", "deadline" or "disk", once it has struck
        self._launcher = launcher
        self._watch: tuple[float, float] | None = None  # when it began, and its limit
        self._next_search = time.monotonic() + _SEARCH_SECONDS
        self._lock = threading.Lock()
        self.begin_submission(math.inf, math.inf)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def begin_submission(self, seconds: float, cutoff: float) -> None:
        """It gets `seconds` on the fair clock, but however busy the machine is, ends by `cutoff` on the real one."""
        with self._lock:
            self.clock = FairClock()
            self._seconds, self._cutoff = seconds, cutoff
            self.has_timed_out = False
            self.was_cut_short = False  # by `cutoff`, with some of its own time left
            self.was_disturbed = False  # a worker was stalled or killed, maybe from outside

    def is_out_of_time(self) -> bool:
        is_used_up, is_cut_off = self.clock.now() > self._seconds, time.monotonic() > self._cutoff
        self.has_timed_out |= is_used_up or is_cut_off
        self.was_cut_short |= is_cut_off and not is_used_up
        return is_used_up or is_cut_off

    def arm(self, limit: float, since: float | None = None) -> None:
        """`since` is on the fair clock, and by default now."""
        self._watch = (self.clock.now() if since is None else since, limit)

    def disarm(self) -> None:
        with self._lock:  # so that a strike cannot land on the next worker
            self._watch = None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        last_tick = time.monotonic()
        while not self._closed.wait(_TICK):
            with self._lock:
                gap, last_tick = time.monotonic() - last_tick, time.monotonic()
                if gap > _PAUSE_SECONDS:
                    self.clock.note_pause(gap)
                if self._watch and (verdict := self._judge(*self._watch)):
                    self.verdict, self._watch = verdict, None
                    self.was_disturbed |= verdict != "disk" and self._is_stalled()
                    self._launcher.interrupt(gently=True)
                    time.sleep(_TICK)
                    self._launcher.interrupt(gently=False)

    def _judge(self, start: float, limit: float) -> str:
        held = 0
        if time.monotonic() > self._next_search or self.clock.now() > min(start + limit, self._seconds):
            self._next_search = time.monotonic() + _SEARCH_SECONDS
            processes = list(self._processes())
            self.clock.update(processes)
            held = _deleted_bytes_held(processes)
        if self.is_out_of_time():
            return "deadline"
        if self.clock.now() > start + limit:
            self.has_timed_out = True
            return "timeout"
        return "disk" if held > MAX_NEW_BYTES or self._launcher.scratch.is_overfull() else ""

    def _is_stalled(self) -> bool:
        """Whether one of the worker's processes is stopped, or waits for a disk, as on a machine that swaps."""
        for process in self._processes():
            with contextlib.suppress(OSError):
                state = (process / "stat").read_bytes().rpartition(b") ")[2][:1]
                if state in (b"T", b"D"):
                    return True
        return False

    def _processes(self) -> Iterator[Path]:
        """The worker's, where Linux tells."""
        for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
            with contextlib.suppress(OSError):
                if os.getpgid(int(name)) == self._launcher.group != 0:
                    yield Path("/proc", name)


def _deleted_bytes_held(processes: list[Path]) -> int:
    """A file that is deleted while open is in no folder, but still fills the disk."""
    sizes: dict[int, int] = {}
    for process in processes:
        with contextlib.suppress(OSError):
            files = map(os.stat, (process / "fd").iterdir())
            sizes |= {file.st_ino: file.st_size for file in files if not file.st_nlink}
    return sum(sizes.values())
