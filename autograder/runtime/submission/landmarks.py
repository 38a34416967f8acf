"""Knows the cells of a master notebook's handout again in a student's notebook, whichever tool handed it out."""

import codecs
from typing import Any

import msgspec

from autograder.runtime.model.outline import ANSWER_TAG, Outline, digest

IGNORED = -1  # Otter's tag has grading leave the cell out

Recognised = dict[int, int]  # a cell's number -> the index of the landmark that it is, or IGNORED


class _Metadata(msgspec.Struct):
    id: Any = None  # where Colab keeps it
    nbgrader: Any = None
    tags: Any = None


class _SavedCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""
    id: Any = None
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)

    @property
    def grade_id(self) -> str:
        return str(self.metadata.nbgrader.get("grade_id", "")) if isinstance(self.metadata.nbgrader, dict) else ""

    def has_tag(self, tag: str) -> bool:
        return isinstance(self.metadata.tags, list) and tag in self.metadata.tags


class _SavedNotebook(msgspec.Struct):
    cells: list[_SavedCell]


def recognise(notebook: bytes, outline: Outline) -> Recognised:
    """Each landmark is found at most once, so a pasted copy of a cell is the student's own."""
    try:
        saved = msgspec.json.decode(notebook.removeprefix(codecs.BOM_UTF8), type=_SavedNotebook).cells
    except (msgspec.MsgspecError, RecursionError, UnicodeError):  # a script, or a notebook with odd metadata
        return {}
    marks = outline.landmarks
    by_grade_id = _matches([cell.grade_id for cell in saved], [mark.grade_id for mark in marks])
    by_text = _matches([digest("".join(cell.source)) for cell in saved], [mark.digest for mark in marks])
    # Some tools number the cells anew, and the same id then means another cell.
    ids = [str(cell.id or cell.metadata.id or "") for cell in saved]
    agreements = [ids[number - 1] == marks[index].id for index, number in (by_text | by_grade_id).items()]
    by_id = _matches(ids, [mark.id for mark in marks]) if agreements and all(agreements) else {}
    tagged = [n for n, cell in enumerate(saved, 1) if cell.cell_type == "code" and cell.has_tag(ANSWER_TAG)]
    answers = [index for index, mark in enumerate(marks) if mark.is_answer]
    by_order = dict(zip(answers, tagged)) if len(answers) == len(tagged) else {}
    recognised: Recognised = {}
    for matches in (by_grade_id, by_id, by_order, by_text):  # the surest first
        found = set(recognised.values())
        recognised = {number: index for index, number in matches.items() if index not in found} | recognised
    return recognised | {number: IGNORED for number, cell in enumerate(saved, 1) if cell.has_tag("otter_ignore")}


def _matches(cells: list[Any], landmarks: list[Any]) -> dict[int, int]:
    """By a landmark's index, the number of the first cell that has the same key."""
    numbers = {key: number for number, key in reversed(list(enumerate(cells, 1))) if key}
    return {index: numbers[key] for index, key in enumerate(landmarks) if key in numbers}
