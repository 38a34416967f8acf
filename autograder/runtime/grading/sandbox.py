"""Runs submissions in worker processes, within the assignment's limits."""

import math
import posixpath
import time
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from autograder.runtime.grading.host import Host, program_of
from autograder.runtime.grading.stopping_worker import StoppingWorker
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Swap
from autograder.runtime.submission.read import Submission
from autograder.runtime.worker.client import Worker
from autograder.runtime.worker.launcher import Launcher
from autograder.runtime.worker.watchdog import Watchdog

_MOST_WAITING = 4  # times a submission's own time, that it may be kept waiting by a busy machine
_LEAST_PATIENCE = 60  # seconds


class Try(Enum):
    """Work that times out on a loaded machine gets two tries, the second with no other submission beside it."""

    BOTH = auto()
    FIRST = auto()
    SECOND = auto()


class Sandbox:
    """`secrets` are paths that confined code must prove unable to read.

    Pass a `launcher` that was started earlier, and close it yourself. It can serve one sandbox after another, if they
    are all alike.
    """

    def __init__(
        self, bundle: Bundle, *, confined: bool, secrets: Iterable[Path] = (), launcher: Launcher | None = None
    ):
        self.is_confined = confined
        self.makes_try = Try.BOTH
        self.not_after = math.inf  # on `time.monotonic`, where a platform ends the whole run
        self._bundle = bundle
        self._overran: dict[str, bool] = {}  # the current submission's statements that have been cut short
        self._launcher, self._owns_launcher = launcher or Launcher(), not launcher
        try:
            self._launcher.configure(
                bundle.config.limits.memory_mb,
                confined,
                bundle.public.packages,
                [bundle.root, *secrets],
                bundle.public.preloads,
            )
        except BaseException:
            self._launcher.close()
            raise
        self.scratch, self.watchdog = self._launcher.scratch, Watchdog(self._launcher)

    def start_clock(self, share: float = 1) -> Callable[[], bool]:
        """Begin a submission's time, or a share of it. Returns a test of whether that has run out."""
        seconds = self._bundle.config.limits.submission_seconds * share
        self._overran = {}
        cutoff = time.monotonic() + seconds + max(_MOST_WAITING * seconds, _LEAST_PATIENCE)
        self.watchdog.begin_submission(seconds, min(cutoff, self.not_after))
        self.scratch.least_room = math.inf
        return self.watchdog.is_out_of_time

    def host(self, submission: Submission, swaps: Iterable[Swap] = (), stop: int | None = 0) -> Host:
        """Only one host may be loaded at a time. A master notebook's is loaded up to `stop` until a check runs."""
        provided = self._bundle.provided_files.items()
        files = {posixpath.normpath(f"{submission.folder}/{name}"): data for name, data in provided} | submission.files
        program = program_of(submission, self._bundle, swaps)
        seconds = self._bundle.config.limits.check_seconds
        kind = StoppingWorker if program.stops else Worker
        worker = kind(self._launcher, self.watchdog, program, files, seconds, self._overran)
        worker.go_to(stop)
        return worker

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.watchdog.close()
        if self._owns_launcher:
            self._launcher.close()
