"""Finds in a submission the places at which a master notebook's tests run, and undoes changes to its locked cells."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from autograder.runtime.model.outline import STOP_COMMENT, Landmark, Outline, Place
from autograder.runtime.model.source import Cell
from autograder.runtime.submission.landmarks import IGNORED, Recognised

_STOP_COMMENT = re.compile(rf"^{STOP_COMMENT} (\d{{1,6}})$", re.M)
_CHECK_CALL = re.compile(r"""^(?:grader\.)?check(?:_question)?\(\s*["']([^"'\n]+)["']""", re.M)


def arrange(
    cells: list[Cell], recognised: Recognised, outline: Outline, before_each_cell: str
) -> tuple[list[Cell], list[Place]]:
    """The cells to run, and the place of each stop.

    No stop depends on a test or a check cell being there: failing those, it is where the next question begins.
    """
    if not cells or cells[-1].number is None:
        return cells, _stops_in_script(cells, outline)
    own = {cell.number: cell for cell in cells if cell.number and cell.file == cells[-1].file}
    landmarks = {number: outline.landmarks[index] for number, index in recognised.items() if index != IGNORED}
    stops = list(_stops_in_notebook(own, landmarks, outline))
    # Each cell under its number in the notebook, and what we put in above it just before that number.
    numbered = [(0.0, cell) for cell in cells if own.get(cell.number or 0) is not cell]
    for number, cell in own.items():
        landmark = landmarks.get(number)
        if recognised.get(number) != IGNORED and not (landmark and landmark.is_test):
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
    previous = 0  # the last answer before this stop's stretch
    for index, stop in enumerate(outline.stops):
        answers = [landmark for landmark in outline.landmarks if landmark.is_answer and landmark.stop == index]
        last_answer = max([previous, *(present.get(id(answer), 0) for answer in answers)])
        later = {number: mark for number, mark in landmarks.items() if number > last_answer and mark.stop > index}
        reused = {name for mark in outline.landmarks if mark.stop > index for name in mark.names}
        for name in (name for answer in answers if id(answer) not in present for name in answer.names):
            # The answer's cell is gone, so it is wherever its names are, unless those may be a later question's.
            before = min(later, default=end) if name in reused else end
            last_answer = max(last_answer, _first_definition(name, own, range(previous + 1, before)))
        later = {number: mark for number, mark in later.items() if number > last_answer}
        # A copy of a later cell may stand anywhere, so only the next answer rules out a test or a check.
        within = range(last_answer, min((number for number, mark in later.items() if mark.is_answer), default=end))
        tests = [(n, 0) for n, mark in landmarks.items() if mark.is_test and mark.stop == index and n in within]
        checks = [(number, line) for name, (number, line) in calls if name in stop.checked_as and number in within]
        checks = [(number, line) for number, line in checks if number > last_answer or _is_last_code(own[number], line)]
        place = min(tests) if tests else max(checks, default=(min(later, default=end), 0))
        previous = min(last_answer, place[0])
        yield place


def _first_definition(name: str, own: dict[int, Cell], within: range) -> int:
    pattern = re.compile(rf"^(def +|class +)?{name}\b *[(:=]", re.M)
    return next((number for number, cell in own.items() if number in within and pattern.search(cell.text)), 0)


def _is_last_code(cell: Cell, line: int) -> bool:
    return not any(text.partition("#")[0].strip() for text in cell.text.split("\n")[line:])
