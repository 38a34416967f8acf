"""Finds in a submission the places at which a master notebook's tests run, and undoes changes to its locked cells."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import msgspec

from autograder.runtime.model.outline import STOP_COMMENT, Landmark, Outline, Place, digest
from autograder.runtime.model.source import Cell

_STOP_COMMENT = re.compile(rf"^{STOP_COMMENT} (\d{{1,6}})$", re.M)
_CHECK_CALL = re.compile(r"""^(?:grader\.)?check\(\s*["']([^"'\n]+)["']""", re.M)
_IGNORED = -1  # Otter's tag has grading leave the cell out


class _Metadata(msgspec.Struct):
    id: Any = None  # where Colab keeps it
    nbgrader: Any = None
    tags: Any = None


class _SavedCell(msgspec.Struct):
    source: str | list[str] = ""
    id: Any = None
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _SavedNotebook(msgspec.Struct):
    cells: list[_SavedCell]


def recognise(notebook: bytes, outline: Outline) -> dict[int, int]:
    """By a cell's number, the index of the landmark that it is, or `_IGNORED`. A pasted copy is the student's own."""
    try:
        saved = msgspec.json.decode(notebook.removeprefix(codecs.BOM_UTF8), type=_SavedNotebook).cells
    except (msgspec.MsgspecError, RecursionError, UnicodeError):  # a script, or a notebook with odd metadata
        return {}
    numbers: dict[tuple[str, object], int] = {}
    for number, cell in enumerate(saved, 1):
        for key in _keys(cell):
            numbers.setdefault(key, number)
    found: dict[int, int] = {}
    for kind in ("grade_id", "id", "digest"):
        matched = set(found.values())
        for index, landmark in enumerate(outline.landmarks):
            if index not in matched and (key := getattr(landmark, kind)) and (kind, key) in numbers:
                found.setdefault(numbers[kind, key], index)
    ignored = (number for number, cell in enumerate(saved, 1) if "otter_ignore" in str(cell.metadata.tags))
    return found | dict.fromkeys(ignored, _IGNORED)


def _keys(cell: _SavedCell) -> list[tuple[str, object]]:
    nbgrader = cell.metadata.nbgrader if isinstance(cell.metadata.nbgrader, dict) else {}
    ids = [("id", str(cell.id)), ("id", str(cell.metadata.id)), ("grade_id", str(nbgrader.get("grade_id")))]
    return [*ids, ("digest", digest("".join(cell.source)))]


def arrange(
    cells: list[Cell], recognised: dict[int, int], outline: Outline, before_each_cell: str
) -> tuple[list[Cell], list[Place]]:
    """The cells to run, and the place of each stop.

    No stop depends on a test or a check cell being there: failing those, it is where the next question begins.
    """
    if not cells or cells[-1].number is None:
        return cells, _stops_in_script(cells, outline)
    own = {cell.number: cell for cell in cells if cell.number and cell.file == cells[-1].file}
    landmarks = {number: outline.landmarks[index] for number, index in recognised.items() if index != _IGNORED}
    stops = list(_stops_in_notebook(own, landmarks, outline))
    # Each cell under its number in the notebook, and what we put in above it just before that number.
    numbered = [(0.0, cell) for cell in cells if own.get(cell.number or 0) is not cell]
    for number, cell in own.items():
        landmark = landmarks.get(number)
        if recognised.get(number) != _IGNORED and not (landmark and landmark.is_test):
            locked = landmark.locked_source if landmark else None
            numbered.append((number, cell if locked is None else Cell(cell.file, locked, number)))
            numbered += [(number - 0.25, Cell("the seed", before_each_cell, number))] if before_each_cell else []
    last = max((position for position, _ in numbered), default=0)
    for index, ((number, line), stop) in enumerate(zip(stops, outline.stops)):
        if stop.set_up and (position := number + 0.25 if line > 1 else number - 0.5) < last:
            numbered.append((position, Cell("the tests", stop.set_up, index + 1)))
    numbered.sort(key=lambda entry: entry[0])
    positions = [position for position, _ in numbered]
    places = [
        (bisect_left(positions, number), line) if line > 1 else (bisect_left(positions, number - 0.5), 0)
        for number, line in stops
    ]
    return [cell for _, cell in numbered] or [Cell(cells[-1].file, "", 1)], places


def _stops_in_script(cells: list[Cell], outline: Outline) -> list[Place]:
    """A notebook that is saved as one file has only our comments, or its calls to `check`, to go by."""
    places = [(len(cells), 0)] * len(outline.stops)
    for index, cell in enumerate(cells):
        calls = dict(_found(_CHECK_CALL, cell.text))
        comments = dict(_found(_STOP_COMMENT, cell.text))
        for number, stop in enumerate(outline.stops):
            if line := comments.get(str(number)) or max((calls.get(name, 0) for name in stop.checked_as), default=0):
                places[number] = index, line
    return places


def _found(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, int]]:
    """What each match captures, and its line."""
    for line, source in enumerate(text.split("\n"), 1):
        if match := pattern.match(source):
            yield match[1], line


def _stops_in_notebook(own: dict[int, Cell], landmarks: dict[int, Landmark], outline: Outline) -> Iterator[Place]:
    """Each stop, as a cell's number in the notebook and a line."""
    end = max([*own, *landmarks]) + 1
    calls = [(name, (number, line)) for number, cell in own.items() for name, line in _found(_CHECK_CALL, cell.text)]
    present = {id(landmark): number for number, landmark in landmarks.items()}
    previous = 0  # the last cell of the stretch before this stop's
    for index, stop in enumerate(outline.stops):
        answers = [landmark for landmark in outline.landmarks if landmark.is_answer and landmark.stop == index]
        floor = max([previous, *(present.get(id(answer)) or _defining(answer, own, previous) for answer in answers)])
        later = (n for n, landmark in landmarks.items() if n > floor and landmark.stop > index)
        ceiling = min(later, default=end)
        tests = [(n, 0) for n, mark in landmarks.items() if mark.is_test and mark.stop == index and floor < n < ceiling]
        checks = [place for name, place in calls if name in stop.checked_as and floor <= place[0] < ceiling]
        checks = [place for place in checks if place[0] > floor or _is_last_code(own[place[0]], place[1])]
        place = min(tests) if tests else max(checks, default=(ceiling, 0))
        previous = min(floor, place[0])
        yield place


def _defining(answer: Landmark, own: dict[int, Cell], after: int) -> int:
    """For an answer cell that is gone, the cell by which the student has defined its names."""
    firsts = (
        next((number for number, cell in own.items() if number > after and pattern.search(cell.text)), 0)
        for name in answer.names
        for pattern in [re.compile(rf"^(def +|class +)?{name}\b *[(:=]", re.M)]
    )
    return max(firsts, default=0)


def _is_last_code(cell: Cell, line: int) -> bool:
    return not any(text.partition("#")[0].strip() for text in cell.text.split("\n")[line:])
