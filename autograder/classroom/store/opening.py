"""Opens an output folder, whichever release wrote it."""

from pathlib import Path

from autograder.classroom.store import from_0_2
from autograder.classroom.store.graded import Store
from autograder.runtime.errors import UsageError


def open_store(folder: Path) -> Store:
    """It is empty if nothing has been graded there yet."""
    store = Store(folder)
    from_0_2.migrate(store)
    return store


def graded_store(folder: Path) -> Store:
    """For the commands that only read the grades."""
    if not (folder / ".autograder").is_dir():
        raise UsageError(f"{folder} is not a folder that grade-class wrote. Give its --out, .autograder included.")
    store = open_store(folder)
    if store.is_empty:
        raise UsageError(f"The grading into {folder} has not finished. Run grade-class again, or wait for it.")
    return store
