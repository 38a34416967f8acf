"""Points errors that arise in a bundle's copy of a check at the author's own file."""

import inspect
import re
from pathlib import Path

import pytest

from autograder.course.assignment import Assignment, read_text
from autograder.runtime.checks.pickling import places_of
from autograder.runtime.errors import BrokenAssignment


class Locator:
    def __init__(self, assignment: Assignment, root: Path) -> None:
        self.assignment, self._root = assignment, root
        self.originals = {str(root / name): path for name, path in assignment.check_files.items()}
        self._provided = {str(root / name): path for name, path in assignment.published_files.items()}

    def error(
        self,
        at: pytest.Function | Path,
        message: str,
        cause: BaseException | None = None,
        kind: type[BrokenAssignment] = BrokenAssignment,
    ) -> BrokenAssignment:
        """An error at the line where `cause` arose, or else where the check or the file starts."""
        if isinstance(at, Path):
            places = [(str(at), _definition_named_in(message, at))]
        else:
            code = inspect.unwrap(at.function).__code__
            places = [(str(at.path), 1), (code.co_filename, code.co_firstlineno)]
        frames = places_of(cause)
        # A check's own line says more than that of a helper, which many checks share.
        places += frames + [frame for frame in frames if not isinstance(at, Path) and frame[0] == str(at.path)]
        # A file that cannot be imported may owe that to a module which students are given.
        originals = self._provided | self.originals if isinstance(at, Path) else self.originals
        known = [(originals[file], line) for file, line in places if file in originals]
        path, line = known[-1] if known else (self.assignment.public / "checks", None)
        return self.assignment.error(path, line, message.replace(f"{self._root}/", ""), kind)


def _definition_named_in(message: str, path: Path) -> int:
    lines, words = read_text(path).split("\n") if path.is_file() else [], re.findall(r"\w*test\w+", message)
    return next((n for n, line in enumerate(lines, 1) if any(f"def {word}(" in line for word in words)), 1)
