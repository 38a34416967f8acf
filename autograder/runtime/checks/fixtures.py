"""The fixtures that checks ask for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from autograder.runtime.checks.execution import current
from autograder.runtime.checks.rng import StableGenerator


def _student() -> Any:
    """The submission, freshly loaded."""
    return current().student


def _reference() -> Any:
    """The author's solution."""
    return current().reference


def _rng() -> StableGenerator:
    """Seeded from the check and, in hidden checks, the student."""
    return StableGenerator(current().seed)


def _data() -> Callable[[str], Path]:
    """Finds a file in the assignment's data folders."""
    folders = current().data_folders
    return lambda name: next((folder / name for folder in folders if (folder / name).exists()), folders[-1] / name)


def _placeholder() -> None:
    """gradescope-utils' decorator passes the real one."""


MAKERS: dict[str, Callable[[], Any]] = {
    "student": _student,
    "reference": _reference,
    "rng": _rng,
    "data": _data,
    "set_score": _placeholder,
    "set_leaderboard_value": _placeholder,
}

# Session scope only lets fixtures of any scope use these. Every fixture is set up again for each check.
globals().update({name: pytest.fixture(make, scope="session", name=name) for name, make in MAKERS.items()})
