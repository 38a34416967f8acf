"""Starts an assignment whose source is an Otter or nbgrader master notebook."""

import json
import re
import shutil
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from autograder.authoring.new import course_files, module_name, vacant_assignment
from autograder.course.assignment import Assignment, read_text
from autograder.course.master_notebook.convert import Conversion
from autograder.course.master_notebook.model import Master, Refused
from autograder.course.master_notebook.needed_files import needed_files
from autograder.course.master_notebook.read import read_master
from autograder.course.master_notebook.source import PRIVATE_FILES
from autograder.runtime import storage
from autograder.runtime.errors import UsageError
from autograder.runtime.text import listing

# What runs or shows a notebook, which graded code has no use for.
_NOTEBOOK_TOOLS = re.compile(r"otter|nb|ipy|jupyter|notebook|matplotlib$|numpy$|seaborn|tqdm", re.I)
_SETTINGS = """\
# The questions, their tests and their points come from solutions/{name}/{module}.ipynb.
title = {title}
module = "{module}"
"""


def create(course: Path, name: str, notebook: Path) -> tuple[list[Path], list[str]]:
    """Copy the notebook and its files into the course. Returns the new files, and what the author should know."""
    assignment, notebook = vacant_assignment(course, name), notebook.absolute()
    try:
        master = read_master(notebook, notebook.parent)
        conversion = Conversion(master)
        conversion.check_files(is_public=True), conversion.check_files(is_public=False)
        public, private = needed_files(master, notebook)
        libraries = _libraries(master, notebook.parent)
    except Refused as refused:
        raise UsageError(f"{refused.place(notebook.name)}: {refused.message} Nothing was written.") from None
    module = module_name(
        notebook.stem, assignment, taken={PRIVATE_FILES, *(re.split("[./]", file)[0] for file in public)}
    )
    settings = _SETTINGS.format(name=name, module=module, title=json.dumps(_title(master) or name, ensure_ascii=False))
    settings += f"libraries = {json.dumps(libraries)}\n" if libraries else ""
    copies = {assignment.private / f"{module}.ipynb": notebook} | _destinations(assignment, public, private)
    texts = course_files(course) | {assignment.config_file: settings}
    for path, original in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, path)
    for path, text in texts.items():
        storage.write(path, text)
    return sorted([*copies, *texts]), master.notes


def _destinations(assignment: Assignment, public: dict[str, Path], private: dict[str, Path]) -> dict[Path, Path]:
    copies = {assignment.public / name: path for name, path in public.items()}
    return copies | {assignment.private / PRIVATE_FILES / name: path for name, path in private.items()}


def _title(master: Master) -> str:
    texts = (cell.handed_out or "" for cell in master.cells[:3] if cell.kind == "markdown")
    return next((heading.strip("#*_ ") for text in texts for heading in re.findall(r"^# +(.+)", text, re.M)), "")


def _libraries(master: Master, folder: Path) -> list[str]:
    """Otter's requirements, which students may use even where the solution does not."""
    lines = master.requirements
    if isinstance(lines, str):
        if not (folder / lines).is_file():
            master.notes.append(f"{lines} is not there, so students may import only what the notebook does.")
        lines = read_text(folder / lines).splitlines() if (folder / lines).is_file() else []
    found, missing = [], []
    for line in filter(None, (line.partition("#")[0].strip() for line in lines)):
        try:
            if not _NOTEBOOK_TOOLS.match(name := Requirement(line).name):
                metadata.distribution(name)
                found.append(name)
        except (InvalidRequirement, metadata.PackageNotFoundError):
            missing.append(line)
    if missing:
        master.notes.append(f"not installed here, so left out of libraries in assignment.toml: {listing(missing)}.")
    return found
