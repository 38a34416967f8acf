"""The fixtures that checks ask for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from autograder.runtime.checks.execution import current
from autograder.runtime.checks.rng import StableGenerator


# Session scope only lets fixtures of any scope use these. Every fixture is set up again for each check.
@pytest.fixture(scope="session")
def student() -> Any:
    """The submission, freshly loaded."""
    return current().student


@pytest.fixture(scope="session")
def reference() -> Any:
    """The author's solution."""
    return current().reference


@pytest.fixture(scope="session")
def rng() -> StableGenerator:
    """Seeded from the check and, in hidden checks, the student."""
    return StableGenerator(current().seed)


@pytest.fixture(scope="session")
def data() -> Callable[[str], Path]:
    """Finds a file in the assignment's data folders."""
    folders = current().data_folders
    return lambda name: next((folder / name for folder in folders if (folder / name).exists()), folders[-1] / name)


@pytest.fixture
def set_score() -> None:
    """A placeholder: `@partial_credit` passes the real one."""


@pytest.fixture
def set_leaderboard_value() -> None:
    """A placeholder: `@leaderboard` passes the real one."""
