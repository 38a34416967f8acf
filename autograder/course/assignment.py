"""A course on disk: where an assignment's files are, and errors that point into them."""

import ast
import keyword
import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from autograder.course import config_file
from autograder.course.master_notebook.model import Refused
from autograder.runtime.errors import BrokenAssignment, UsageError
from autograder.runtime.model.config import Config
from autograder.runtime.model.layout import Layout, import_name
from autograder.runtime.text import decode

if TYPE_CHECKING:
    from autograder.course.master_notebook.source import NotebookSource

_CLUTTER = re.compile(r"^\.|^__pycache__$|\.py[co]$|~$|^Thumbs\.db$")
# What a handout or a solutions folder already holds, and what the grader imports.
_TAKEN = (
    "autograder check checks conftest hidden mistakes PIL click contourpy cycler dateutil exceptiongroup "
    "gradescope_utils iniconfig jinja2 kiwisolver landlock markupsafe matplotlib mpl_toolkits msgspec numpy packaging "
    "pluggy py pygments pyparsing pyseccomp pytest six tomli typing_extensions yaml"
)


def find_course(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / "assignments").is_dir()), None)


def assignments(course: Path, names: tuple[str, ...] = ()) -> list["Assignment"]:
    """Those named, or all."""
    folders = (course / "assignments").iterdir()
    known = sorted(path.name for path in folders if path.is_dir() and not _CLUTTER.search(path.name))
    for name in names:
        if name not in known:
            raise UsageError(f"There is no assignment {name!r} in {course}. It has: {', '.join(known) or 'none'}.")
    if not known:
        raise UsageError(f"{course} has no assignments yet. Start one with: autograder new NAME")
    return [Assignment(course, name) for name in dict.fromkeys(names or known)]


def files_below(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        subfolders[:] = [name for name in subfolders if not _CLUTTER.search(name)]
        for link in (Path(parent, name) for name in subfolders[:]):
            if link.is_symlink() and Path(parent).resolve().is_relative_to(link.resolve()):  # a circle
                subfolders.remove(link.name)
                names.append(link.name)
        here = Path(parent)
        prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        found |= {prefix + name: here / name for name in names if not _CLUTTER.search(name)}
    return dict(sorted(found.items()))


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


@dataclass(frozen=True)
class Assignment:
    course: Path
    name: str

    @property
    def public(self) -> Path:
        return self.course / "assignments" / self.name

    @property
    def private(self) -> Path:
        return self.course / "solutions" / self.name

    @property
    def secrets(self) -> list[Path]:
        """Where its solutions are, which confined code must prove unable to read."""
        return [self.private, self.course / ".git"]

    @property
    def config_file(self) -> Path:
        return self.public / "assignment.toml"

    @cached_property
    def notebook(self) -> "NotebookSource | None":
        """The master notebook, if one stands in the reference's place. The reference and checks are made from it."""
        path = self.private / f"{self._settings.module}.ipynb"
        if not path.is_file() or path.with_suffix(".py").exists() or path.with_suffix("").is_dir():
            return None
        from autograder.course.master_notebook.source import NotebookSource

        try:
            return NotebookSource(path)
        except Refused as refused:
            raise self.cell_error(path, refused) from None

    @cached_property
    def layout(self) -> Layout:
        """The files that students work in. Each has its reference under `private`, and its stub under `public`."""
        files: dict[str, str] = {}
        for name in self.config.modules:
            inside = [file for file in self.private_files if file.startswith(f"{name}/") and file.endswith(".py")]
            packages = {f"{folder}/__init__.py" for file in inside for folder in PurePosixPath(file).parents[:-1]}
            files |= {import_name(file): file for file in sorted({*inside, *packages}) or [f"{name}.py"]}
        if isinstance(self.config.declared_modules, str):  # `student` is that module itself
            files = {path.partition(".")[2]: file for path, file in files.items()}
        return Layout(dict(sorted(files.items())))

    @cached_property
    def published_files(self) -> dict[str, Path]:
        """What the handout takes from the course as it is, by its path there."""
        own = {
            name: path
            for name, path in files_below(self.public).items()
            if path != self.config_file and name not in self.layout.files.values()
        }
        return files_below(self.course / "handout") | own | (self.notebook.public_files if self.notebook else {})

    @cached_property
    def private_files(self) -> dict[str, Path]:
        return files_below(self.private) | (self.notebook.private_files if self.notebook else {})

    def reference_file(self, name: str) -> Path:
        return self.private_files.get(name, self.private / name)

    @cached_property
    def check_files(self) -> dict[str, Path]:
        """The Python files in both checks folders, by their path in the bundle."""
        files = self.published_files | {f"hidden/{name}": path for name, path in self.private_files.items()}
        return {name: path for name, path in files.items() if re.fullmatch(r"(hidden/)?checks/.*\.py", name)}

    @cached_property
    def config(self) -> Config:
        return self.notebook.completed(self._settings) if self.notebook else self._settings

    @property
    def declared_definitions(self) -> list[str]:
        """What assignment.toml lists under `defines`. A master notebook's own may repeat a name, and are not here."""
        return [name for question in self._settings.questions.values() for name in question.defines]

    @cached_property
    def _settings(self) -> Config:
        if not self.config_file.is_file():
            raise self.error(self.config_file, None, 'this file is missing. It needs title = "..." and module = "...".')
        try:
            return config_file.parse(read_text(self.config_file), self.is_taken)
        except config_file.Invalid as invalid:
            raise self.error(self.config_file, invalid.line, invalid.message) from None

    def is_taken(self, module: str) -> bool:
        """Whether students' code cannot go by this name."""
        is_known = module in _TAKEN.split() or module in sys.stdlib_module_names or keyword.iskeyword(module)
        return is_known or (self.course / "handout" / f"{module}.py").exists()

    def error(
        self, path: Path, line: int | None, message: str, kind: type[BrokenAssignment] = BrokenAssignment
    ) -> BrokenAssignment:
        if path != self.config_file and self.notebook and (refused := self.notebook.refusal_at(path, line, message)):
            return self.cell_error(self.notebook.path, refused, kind)
        return kind(f"{path.relative_to(self.course).as_posix()}{f':{line}' if line else ''}: {message}")

    def cell_error(
        self, path: Path, refused: Refused, kind: type[BrokenAssignment] = BrokenAssignment
    ) -> BrokenAssignment:
        return kind(f"{refused.place(path.relative_to(self.course).as_posix())}: {refused.message}")

    def config_error(self, word: str, message: str) -> BrokenAssignment:
        """An error at the line of assignment.toml that sets or names `word`."""
        return self.error(self.config_file, config_file.line_of(word, read_text(self.config_file)), message)


def parse_file(assignment: Assignment, path: Path) -> ast.Module:
    text = read_text(path)
    try:
        tree = ast.parse(text, path.name)
        # The reference is loaded as tolerantly as a submission, so nothing else would tell.
        if any(path == assignment.reference_file(file) for file in assignment.layout.files.values()):
            compile(tree, path.name, "exec")
        return tree
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or text.partition("\0")[0].count("\n") + 1
        raise assignment.error(path, line, f"{type(error).__name__}: {error.args[0]}.") from None
