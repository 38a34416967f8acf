"""Stops a worker that overruns its time or its disk space, which unblocks whoever is waiting on its pipes."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from autograder.runtime.worker.launcher import Launcher
from autograder.runtime.worker.scratch import MAX_NEW_BYTES

_TICK = 0.025
_SEARCH_SECONDS = 0.25  # between looks through all processes
_MAX_STRETCH = 4  # how far waiting for a busy processor can extend a limit


class Watchdog:
    def __init__(self, launcher: Launcher) -> None:
        self.verdict = ""  # "timeout", "deadline" or "disk", once it has struck
        self.final_deadline = math.inf
        self._launcher = launcher
        self._watch: tuple[float, float] | None = None
        self._next_search = time.monotonic() + _SEARCH_SECONDS
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def arm(self, limit: float, used: float = 0) -> None:
        self._watch = (time.monotonic() - used, limit)

    def disarm(self) -> None:
        with self._lock:  # so that a strike cannot land on the next worker
            self._watch = None

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.wait(_TICK):
            with self._lock:
                if self._watch and (verdict := self._judge(*self._watch)):
                    self.verdict, self._watch = verdict, None
                    self._launcher.interrupt(gently=True)
                    time.sleep(_TICK)
                    self._launcher.interrupt(gently=False)

    def _judge(self, start: float, seconds: float) -> str:
        now = time.monotonic()
        late = now - start - seconds
        if now > self.final_deadline:
            return "deadline"
        if late > 0 and late > min(self._time_kept_waiting(), seconds * _MAX_STRETCH):
            return "timeout"
        held = 0
        if now > self._next_search:
            self._next_search, held = now + _SEARCH_SECONDS, self._deleted_bytes_held()
        return "disk" if held > MAX_NEW_BYTES or self._launcher.scratch.is_overfull() else ""

    def _time_kept_waiting(self) -> float:
        """How long the worker was ready to run while the processors were busy."""
        waited = 0.0
        for process in self._processes():
            with contextlib.suppress(OSError):
                waited = max(waited, int((process / "schedstat").read_text().split()[1]) / 1e9)
        return waited

    def _deleted_bytes_held(self) -> int:
        """A file that is deleted while open is in no folder, but still fills the disk."""
        sizes: dict[int, int] = {}
        for process in self._processes():
            with contextlib.suppress(OSError):
                sizes |= {s.st_ino: s.st_size for s in map(os.stat, (process / "fd").iterdir()) if not s.st_nlink}
        return sum(sizes.values())

    def _processes(self) -> Iterator[Path]:
        """The worker's, where Linux tells."""
        for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
            with contextlib.suppress(OSError):
                if os.getpgid(int(name)) == self._launcher.group != 0:
                    yield Path("/proc", name)
