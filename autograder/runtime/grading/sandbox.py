"""Runs submissions in worker processes, within the assignment's limits."""

import posixpath
import time
from collections.abc import Iterable
from pathlib import Path

from autograder.runtime.grading.host import Host, program_of
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Swap
from autograder.runtime.submission.read import Submission
from autograder.runtime.worker.client import Worker
from autograder.runtime.worker.launcher import Launcher
from autograder.runtime.worker.watchdog import Watchdog


class Sandbox:
    """`secrets` are paths that confined code must prove unable to read. Pass a `launcher` that was started earlier."""

    def __init__(
        self, bundle: Bundle, *, confined: bool, secrets: Iterable[Path] = (), launcher: Launcher | None = None
    ):
        self._bundle = bundle
        self._launcher = launcher or Launcher()
        try:
            self._launcher.configure(
                bundle.config.limits.memory_mb, confined, bundle.public.packages, [bundle.root, *secrets]
            )
        except BaseException:
            self._launcher.close()
            raise
        self._watchdog = Watchdog(self._launcher)

    def start_clock(self) -> float:
        """Begin a submission's time, and return when it ends."""
        self._watchdog.final_deadline = time.monotonic() + self._bundle.config.limits.submission_seconds
        return self._watchdog.final_deadline

    def host(self, submission: Submission, swaps: Iterable[Swap] = ()) -> Host:
        """Only one host may be loaded at a time."""
        provided = self._bundle.provided_files.items()
        files = {posixpath.normpath(f"{submission.folder}/{name}"): data for name, data in provided} | submission.files
        program = program_of(submission, self._bundle, swaps)
        return Worker(self._launcher, self._watchdog, program, files, self._bundle.config.limits.check_seconds)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.close()
        self._launcher.close()
