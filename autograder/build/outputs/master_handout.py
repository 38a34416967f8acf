"""The students' version of a master notebook: the author's cells in their order, and one that checks each question."""

import re
from typing import Any

from autograder.build.outputs.notebook import setup_cell
from autograder.course import answer_sheet
from autograder.course.master_notebook.convert import Conversion, id_of
from autograder.course.master_notebook.model import Cell, Master, Question
from autograder.course.master_notebook.statements import OTTER_CALL
from autograder.runtime.model import config
from autograder.runtime.model.outline import ANSWER_TAG

# Other metadata may hold anything, such as a cell's saved output.
_KEPT_METADATA = ("tags", "slideshow", "editable", "deletable", "jupyter", "format", "raw_mimetype", "cellView")
_KEPT_OF_NBGRADER = ("grade", "grade_id", "locked", "points", "schema_version", "solution", "task")


def students_notebook(name: str, conversion: Conversion, checked: set[str]) -> str:
    """`checked` are the ids of the questions that have public checks."""
    import nbformat

    master, set_up, check = conversion.master, setup_cell(name), "check"
    if conversion.names.is_bound("check"):  # the author's own
        set_up, check = f"{set_up} as check_question", "check_question"
    last_cells = {id_of(cell.question): cell for cell in master.cells if cell.question}
    cells = []
    for cell in master.cells:
        if cell.handed_out is not None and (source := _without_otter(cell, master)) is not None:
            cells.append(_handed_out(cell, source))
        question = cell.question
        if question and last_cells[id_of(question)] is cell:
            cells += _answer_to_task(question) if cell.metadata.get("nbgrader", {}).get("task") else []
            if id_of(question) in checked and question.has_check_cell:
                cells.append(_new("code", f'{check}("{id_of(question)}")'))
    if master.wants_check_all:
        cells.append(_new("code", f"{check}()"))
    first_code = next((index for index, cell in enumerate(cells) if cell["cell_type"] == "code"), len(cells))
    cells.insert(min(first_code, 1), _new("code", set_up))
    _give_ids(cells)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return str(nbformat.writes(nbformat.from_dict(notebook)))


def _new(kind: str, source: str, **metadata: Any) -> dict[str, Any]:
    unrun: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, **unrun}


def _without_otter(cell: Cell, master: Master) -> str | None:
    """Students need not install Otter. None if the cell held nothing else."""
    source = cell.handed_out or ""
    if cell.kind != "code" or not OTTER_CALL.search(source):
        return source
    for question in master.questions:
        source = re.sub(
            rf"""grader\.check\((["']){re.escape(question.name)}\1\)""", f'check("{id_of(question)}")', source
        )
    source = source.replace("grader.check_all()", "check()")
    lines = [line for line in source.split("\n") if not OTTER_CALL.match(line)]
    return "\n".join(lines) if any(line.partition("#")[0].strip() for line in lines) else None


def _handed_out(cell: Cell, source: str) -> dict[str, Any]:
    metadata = {key: cell.metadata[key] for key in _KEPT_METADATA if key in cell.metadata}
    if cell.grade_id:
        metadata["nbgrader"] = {
            key: value for key, value in cell.metadata["nbgrader"].items() if key in _KEPT_OF_NBGRADER
        }
        metadata |= {"deletable": False, "editable": not cell.is_locked}
    elif cell.is_answer:
        metadata["tags"] = sorted({*metadata.get("tags", ()), ANSWER_TAG})
    if cell.is_answer and cell.question and cell.question.hand_marked:
        metadata["tags"] = [*metadata.get("tags", ()), answer_sheet.tag(id_of(cell.question))]
    entry = _new(cell.kind, source, **metadata) | {"id": cell.id}
    # A picture that only the solution shows must stay behind with it.
    if shown := {name: picture for name, picture in cell.attachments.items() if f"attachment:{name}" in source}:
        entry["attachments"] = shown
    return entry


def _answer_to_task(question: Question) -> list[dict[str, Any]]:
    """A task has no cell of its own to answer in."""
    marked = config.Question(title=question.title, hand_marked=question.hand_marked)
    cells = answer_sheet.answer_cells(id_of(question), marked)
    return [_new(cell.kind, cell.source, tags=list(cell.tags)) for cell in cells]


def _give_ids(cells: list[dict[str, Any]]) -> None:
    """The author's ids stay, since grading knows cells by them."""
    taken = {cell.get("id") for cell in cells}
    seen = set()
    for number, cell in enumerate(cells):
        if cell.get("id") in seen or not re.fullmatch(r"[\w-]{1,64}", cell.get("id", ""), re.ASCII):
            cell["id"] = next(new for n in range(len(cells) + 1) if (new := f"added-{number}-{n}") not in taken)
        seen.add(cell["id"])
