"""Starts an assignment from the small, complete one in starter/."""

import re
from collections.abc import Collection
from pathlib import Path

from autograder.course.assignment import Assignment, files_below, read_text
from autograder.course.solution import Solution
from autograder.runtime import storage
from autograder.runtime.errors import UsageError

_STARTER = Path(__file__).with_name("starter")
_PLACEHOLDER = "starter"  # for the module's name


def create(course: Path, name: str) -> list[Path]:
    """Write the assignment, and the student guide if the course has none. Returns the new files."""
    assignment = vacant_assignment(course, name)
    folders = {"assignments": assignment.public, "solutions": assignment.private}
    module = module_name(name.lower(), assignment)
    files = {
        folder / file.replace(_PLACEHOLDER, module): read_text(path).replace(_PLACEHOLDER, module)
        for part, folder in folders.items()
        for file, path in files_below(_STARTER / part).items()
    }
    files |= course_files(course)
    for path, text in files.items():
        storage.write(path, text)
    stubs = {assignment.public / file: stub for file, stub in Solution(assignment).stubs().items()}
    for path, stub in stubs.items():
        storage.write(path, stub)
    return sorted([*files, *stubs])


def vacant_assignment(course: Path, name: str) -> Assignment:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise UsageError(f"{name!r} cannot name an assignment. Use up to 60 letters, digits, - and _, as in hw1.")
    assignment = Assignment(course, name)
    for folder in (assignment.public, assignment.private):
        if folder.exists() or folder.is_symlink():
            raise UsageError(f"{folder} already exists, so nothing was written. Choose another name.")
    return assignment


def module_name(wanted: str, assignment: Assignment, taken: Collection[str] = ()) -> str:
    """The nearest to `wanted` that students' code can go by."""
    module = re.sub(r"\W", "_", wanted, flags=re.ASCII)
    return f"hw_{module}" if module[0].isdigit() or assignment.is_taken(module) or module in taken else module


def course_files(course: Path) -> dict[Path, str]:
    """What a course starts with, unless it has them."""
    files = {course / "handout/GUIDE.md": read_text(_STARTER / "handout/GUIDE.md")}
    files[course / ".gitignore"] = "dist/\n__pycache__/\n"
    return {path: text for path, text in files.items() if not path.exists()}
