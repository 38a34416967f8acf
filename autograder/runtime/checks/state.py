"""Keeps the grader's own process as it was, from one check or submission to the next."""

import contextlib
import copy
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from autograder.runtime.protocol.wire import GENERATORS, random_state, set_random_state


def snapshot(module: ModuleType) -> Iterator[Callable[[], object]]:
    """Functions that put a module's globals, and its classes' containers and generators, back as they are now."""
    namespace = vars(module)
    yield partial(namespace.update, dict(namespace))
    classes = [kind for kind in namespace.values() if type(kind) is type and kind.__module__ == module.__name__]
    for name, value in [entry for owner in (module, *classes) for entry in vars(owner).items()]:
        if type(value) in GENERATORS:
            yield partial(set_random_state, value, random_state(value))
        elif type(value) in (list, dict, set) and not name.startswith("__"):
            yield value.clear
            yield partial(value.extend if type(value) is list else value.update, copy.copy(value))


@contextlib.contextmanager
def working_in(folder: Path) -> Iterator[None]:
    outer = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(outer)
