"""Finds the files beside a master notebook that it needs."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from autograder.course.assignment import files_below, read_text
from autograder.course.master_notebook.model import Master, Refused
from autograder.runtime.text import listing

_STRING = re.compile(r"""(?<=")[^"\n]{1,300}(?=")|(?<=')[^'\n]{1,300}(?=')|(?<=\]\()[^)\s]{1,300}""")
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run)[ \t]+([\w., ]+)", re.M)
# Folders that may hold solutions or hidden tests, and whose names are also everyday words.
_NEVER_WHOLE = {"assignments", "autograder", "dist", "solution", "solutions", "source", "student", "test", "tests"}
# nbgrader hands out a whole folder, except for these.
_NOT_RELEASED = re.compile(r"\.ipynb$|^feedback/|^autotests\.yml$")


def needed_files(master: Master, notebook: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    """Those for students, and those that only hidden tests may read, by their paths from the notebook."""
    folder = notebook.parent
    hidden_cells = {id(test.cell) for q in master.questions for test in q.tests if test.visibility != "visible"}
    public_texts = [cell.handed_out or "" for cell in master.cells]
    public_texts += [cell.source for cell in master.cells if cell.kind == "code" and id(cell) not in hidden_cells]
    private = _listed(master.private_files, folder, master.config_cell)
    mentioned = {name: path for name, path in _mentioned(public_texts, folder).items() if name not in private}
    public = mentioned | _listed(master.files, folder, master.config_cell)
    private |= _mentioned((cell.source for cell in master.cells if id(cell) in hidden_cells), folder)
    if master.tool == "nbgrader" and folder.parent.name == "source":
        released = (item for item in files_below(folder).items() if not _NOT_RELEASED.search(item[0]))
        public |= {name: path for name, path in released if name not in private}
        if others := sorted(path.name for path in folder.glob("*.ipynb") if path != notebook):
            master.notes.append(f"each notebook is an assignment of its own, so run `new` for {listing(others)} too.")
    if requirements := public.pop("requirements.txt", None):  # the handout has its own, which is made from `libraries`
        master.requirements = master.requirements or str(requirements)
    private = {name: path for name, path in private.items() if name not in public}
    return public, private


def _listed(names: list[str], folder: Path, cell: int | None) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for name in names:
        path = Path(os.path.normpath(folder / name))
        if not path.exists():
            raise Refused(cell, f"{name} is not there. Put it beside the notebook.")
        # As Otter does, put a folder from elsewhere beside the notebook.
        found |= _with_contents(path, folder if path.is_relative_to(folder) else path.parent)
    return found


def _mentioned(texts: Iterable[str], folder: Path) -> dict[str, Path]:
    """What strings, links and imports name, and in turn what the Python files among those name."""
    found: dict[str, Path] = {}
    pending = list(texts)
    while pending:
        for name in _names_in(pending.pop()):
            path = Path(os.path.normpath(folder / name))
            if path != folder and path.is_relative_to(folder) and os.path.exists(path) and not _is_risky(path, folder):
                new = {name: file for name, file in _with_contents(path, folder).items() if name not in found}
                pending += [read_text(file) for file in new.values() if file.suffix == ".py"]
                found |= new
    return found


def _is_risky(path: Path, folder: Path) -> bool:
    return path.is_dir() and path.relative_to(folder).parts[0] in _NEVER_WHOLE


def _names_in(text: str) -> Iterator[str]:
    for string in _STRING.findall(text):
        yield unquote(string)
        if pattern := re.match(r"([^{*%]*)/[^/]*[{*%]", string):  # the rest of the path is filled in as it runs
            yield pattern[1]
    for imported in _IMPORT.findall(text):
        for module in re.findall(r"(?:^|,) *(\w+)", imported):
            yield from (module, f"{module}.py")


def _with_contents(path: Path, folder: Path) -> dict[str, Path]:
    """Other notebooks are left out, since they may hold solutions."""
    paths = files_below(path).values() if path.is_dir() else [path]
    return {file.relative_to(folder).as_posix(): file for file in paths if file.suffix != ".ipynb" and file.is_file()}
