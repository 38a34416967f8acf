"""Digests of all that a bundle is made from: the course's files, this package, and the installed libraries."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from autograder.course.assignment import Assignment, files_below

PACKAGE = Path(__file__).parents[1]
LENGTH = 12  # of each digest, in hexadecimal digits


def of_files(assignment: Assignment) -> str:
    private = {name: path for name, path in assignment.private_files.items() if not name.startswith("alternatives/")}
    for path in (*assignment.published_files.values(), *private.values()):
        if not path.is_file():
            raise assignment.error(path, None, "this link leads nowhere, or in a circle. Remove it.")
    contents = _contents(assignment.published_files), _contents(private), _own_contents()
    return _digest((sys.version, assignment.config, contents))


def of_libraries(import_names: Iterable[str]) -> str:
    """Changes when one of them is installed, upgraded, edited or shadowed. None is imported."""
    states = []
    for name in sorted(import_names):
        for path in _telling_files(name):
            status = os.stat(path)
            states.append((path, status.st_size, status.st_mtime_ns))
    return _digest(states)


def _telling_files(import_name: str) -> Iterator[str]:
    try:
        spec = importlib.util.find_spec(import_name)
    except (ImportError, ValueError):
        return
    if spec and spec.origin and os.path.isfile(spec.origin):
        yield spec.origin  # an installer writes every file anew, so one tells of them all
    for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
        if not folder.parent.name.endswith("-packages"):  # someone's working copy
            yield from (str(path) for path in files_below(folder).values() if path.suffix == ".py" and path.is_file())


@functools.cache
def _own_contents() -> list[tuple[str, bytes]]:
    return _contents(files_below(PACKAGE))


def _contents(files: Mapping[str, Path]) -> list[tuple[str, bytes]]:
    return [(name, hashlib.sha256(path.read_bytes()).digest()) for name, path in files.items()]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:LENGTH]
