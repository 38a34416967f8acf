"""Rehearses a built assignment on the author's machine, confined wherever that is possible."""

import os
import sys
import zlib
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.runtime import storage
from autograder.runtime.errors import RehearsalFailed
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.rehearsal import rehearse
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle


def rehearse_as_gradescope(assignment: Assignment, bundle: Bundle) -> str:
    """Do what setup.sh ends with, and return what that says of the container. Raises `RehearsalFailed`."""
    mark = _mark(bundle)
    if mark.exists() and (said := mark.read_text(encoding="utf-8")):
        return said
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    from autograder.runtime.gradescope.rehearse import rehearse_bundle

    # In a fresh process, since this one's memory and imports may be another assignment's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            done = process.submit(rehearse_bundle, bundle.root, assignment.secrets, even_unconfined=True).result()
        except BrokenExecutor:
            raise RehearsalFailed(f"The process that grades the reference of {assignment.name} died.") from None
    if done.was_confined:
        storage.write(mark, done.summary)
    return done.summary


def rehearse_once(grader: Grader, sandbox: Sandbox) -> None:
    """Rehearse a cached bundle before its first student on this machine, unless `build` has."""
    if sandbox.is_confined and not (mark := _mark(grader.bundle)).exists():
        rehearse(grader, sandbox)
        mark.touch()


def _mark(bundle: Bundle) -> Path:
    """Exists once the reference has passed on this machine, confined."""
    machine = f"{os.uname()} {os.getuid()} {sys.executable}" if sys.platform == "linux" else ""
    return bundle.root / f".rehearsed-{zlib.crc32(machine.encode(errors='replace')):08x}"
