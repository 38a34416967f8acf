"""Bundles, kept by content in the user's cache folder, so that an unchanged assignment is never built twice."""

import atexit
import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from autograder.course.assignment import Assignment, files_below
from autograder.runtime.model.bundle import Bundle

PACKAGE = Path(__file__).parents[1]
_KEPT_SECONDS = 7 * 24 * 3600  # since last use


def built(assignment: Assignment) -> Bundle:
    """The assignment's bundle. Its folder's name changes whenever anything that could change a result does."""
    cache = _folder()
    target = cache / f"{assignment.name}-{_fingerprint(assignment)}"
    if not target.is_dir():
        from autograder.build.assemble import build

        for old in cache.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=cache))
        try:
            build(assignment, draft)
            try:
                draft.rename(target)
            except OSError:
                if not target.is_dir():  # else another process built the same meanwhile
                    raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    os.utime(target)
    return Bundle.open(target)


def _folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "nn-autograder")
    with contextlib.suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds solutions
    if not os.access(folder, os.W_OK):  # a service account has no home of its own, and builds on every run
        folder = Path(tempfile.mkdtemp(prefix="nn-autograder-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder.resolve()


def _fingerprint(assignment: Assignment) -> str:
    digest = hashlib.sha256(f"{sys.version} {np.__version__} {assignment.config}".encode())
    private = {name: path for name, path in assignment.private_files.items() if not name.startswith("alternatives/")}
    for files in (assignment.published_files, private, files_below(PACKAGE)):
        for name, path in files.items():
            if not path.is_file():
                raise assignment.error(path, None, "this link leads nowhere, or in a circle. Remove it.")
            data = path.read_bytes()
            digest.update(f"{name}\0{len(data)}\0".encode())
            digest.update(data)
        digest.update(b"\1")
    return digest.hexdigest()[:24]
