"""Reads a master notebook's file, and tells whose markup it uses."""

import re
from pathlib import Path
from typing import Any

import msgspec

from autograder.course.master_notebook import nbgrader, otter
from autograder.course.master_notebook.model import Cell, Master, Refused
from autograder.runtime.text import decode

_MAX_MB = 200
_OLD_OTTER = re.compile(r"^```\s*\n\s*BEGIN (QUESTION|ASSIGNMENT)\b", re.M)


class _SavedCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    id: str = ""
    metadata: dict[str, Any] = {}
    attachments: dict[str, Any] | None = None
    outputs: list[dict[str, Any]] = []


class _Kernel(msgspec.Struct):
    language: str = "python"


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _SavedNotebook(msgspec.Struct):
    cells: list[_SavedCell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def read_master(path: Path, folder: Path) -> Master:
    """`folder` is where a file of settings that the notebook names is looked for. Raises `Refused`."""
    cells = _read_cells(path)
    marked = next((cell for cell in cells if nbgrader.is_marked(cell)), None)
    if any(map(otter.is_marked, cells)):
        if marked:
            raise Refused(marked.number, "this is an nbgrader cell, in a notebook with Otter's markup. Keep to one.")
        master = otter.read(cells, folder)
    elif marked:
        master = nbgrader.read(cells)
    elif old := next((cell for cell in cells if _OLD_OTTER.search(cell.source)), None):
        raise Refused(
            old.number, "this is Otter's v0 format. Convert it with Otter 3: python -m otter.assign.v0.convert"
        )
    else:
        raise Refused(None, "no cell has Otter's # BEGIN QUESTION or nbgrader's metadata. Give the master notebook.")
    if not master.questions:
        raise Refused(None, "it has no tests and no hand-marked questions, so there is nothing to grade.")
    if not any(cell.is_answer for cell in master.cells) and any(question.tests for question in master.questions):
        raise Refused(None, "no cell is marked as an answer, so students would get every solution.")
    return master


def _read_cells(path: Path) -> list[Cell]:
    if path.stat().st_size > _MAX_MB * 2**20:
        raise Refused(None, f"it is over the limit of {_MAX_MB} MB. Clear its largest outputs.")
    try:
        saved = msgspec.json.decode(decode(path.read_bytes()), type=_SavedNotebook)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise Refused(None, f"this is not a notebook that can be read ({error}). Save it again from Jupyter.") from None
    if not (language := saved.metadata.kernelspec.language).lower().startswith("python"):
        raise Refused(None, f"its language is {language}, and only Python can be graded.")
    cells = []
    for number, cell in enumerate(saved.cells, 1):
        source = "".join(cell.source).replace("\r\n", "\n")
        attachments = cell.attachments or {}
        cells.append(Cell(number, cell.cell_type, source, source, cell.id, cell.metadata, attachments, cell.outputs))
    return cells
