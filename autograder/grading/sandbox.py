"""Runs submissions in worker processes, within the assignment's limits."""

import posixpath
import time
from collections.abc import Iterable
from pathlib import Path

from autograder.grading.bundle import Bundle
from autograder.grading.host import Host, program_of
from autograder.grading.submission import Submission
from autograder.protocol.messages import Swap
from autograder.worker.client import Worker
from autograder.worker.nursery import Nursery
from autograder.worker.watchdog import Watchdog


class Sandbox:
    """`secrets` are paths that confined code must prove unable to read. Pass a `nursery` that was started earlier."""

    def __init__(self, bundle: Bundle, *, confined: bool, secrets: Iterable[Path] = (), nursery: Nursery | None = None):
        self._bundle = bundle
        self._nursery = nursery or Nursery()
        try:
            self._nursery.configure(
                bundle.config.limits.memory_mb, confined, bundle.public.packages, [bundle.root, *secrets]
            )
        except BaseException:
            self._nursery.close()
            raise
        self._watchdog = Watchdog(self._nursery)

    def start_clock(self) -> float:
        """Begin a submission's time, and return when it ends."""
        self._watchdog.final_deadline = time.monotonic() + self._bundle.config.limits.submission_seconds
        return self._watchdog.final_deadline

    def host(self, submission: Submission, swaps: Iterable[Swap] = ()) -> Host:
        """Only one host may be loaded at a time."""
        provided = self._bundle.provided_files.items()
        files = {posixpath.normpath(f"{submission.folder}/{name}"): data for name, data in provided} | submission.files
        program = program_of(submission, self._bundle, swaps)
        return Worker(self._nursery, self._watchdog, program, files, self._bundle.config.limits.check_seconds)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.close()
        self._nursery.close()
