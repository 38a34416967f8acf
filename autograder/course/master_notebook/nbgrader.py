"""nbgrader's markup: each cell's kind is in its metadata, and regions are marked in its text."""

import math
import re

from autograder.course.master_notebook.model import Cell, Master, Question, Refused, Test

_CODE_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
_TEXT_STUB = ("YOUR ANSWER HERE",)
_AUTOTEST = re.compile(r"\s*#.*AUTOTEST")
_HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.M)
# Where each kind of region may stand.
_HOMES = {"SOLUTION": "an answer cell", "HIDDEN TESTS": "an autograder tests cell", "MARK SCHEME": "a task cell"}


def is_marked(cell: Cell) -> bool:
    return any(_has(cell, flag) for flag in ("grade", "solution", "task", "locked"))


def read(cells: list[Cell]) -> Master:
    first_use: dict[str, int] = {}
    for cell in cells:
        if is_marked(cell):
            _validate(cell, first_use)
        _strip(cell)
    return Master("nbgrader", cells, _questions(cells), tests_share_names=True)


def _has(cell: Cell, flag: str) -> bool:
    metadata = cell.metadata.get("nbgrader", {})
    if not isinstance(metadata, dict):
        raise Refused(cell.number, "its nbgrader metadata is damaged. Choose the cell's kind again.")
    return bool(metadata.get(flag))


def _is_hand_marked(cell: Cell) -> bool:
    return _has(cell, "task") or (_has(cell, "grade") and (_has(cell, "solution") or cell.kind != "code"))


def _validate(cell: Cell, first_use: dict[str, int]) -> None:
    if not re.fullmatch(r"[\w-]+", cell.grade_id):
        raise Refused(cell.number, "its nbgrader ID must be made of letters, digits, _ and -.")
    if (first := first_use.setdefault(cell.grade_id, cell.number)) != cell.number:
        raise Refused(cell.number, f"cell {first} has the ID {cell.grade_id} too. Change one of them.")
    if "checksum" in cell.metadata["nbgrader"] and cell.source.strip().endswith((_CODE_STUB[-1], *_TEXT_STUB)):
        raise Refused(cell.number, "this is the students' version, with no solutions. Give the one in source/.")


def _points(cell: Cell) -> float:
    points = cell.metadata["nbgrader"].get("points")
    try:
        if 0 <= float(points) < math.inf:  # old notebooks have them as text
            return float(points)
    except (TypeError, ValueError):
        pass
    raise Refused(cell.number, f"its points are {points!r}. Give it a number, 0 or more.")


def _strip(cell: Cell) -> None:
    """Work out what the cell is, and what students get of it."""
    cell.is_answer = _has(cell, "solution")
    cell.is_test = _has(cell, "grade") and not _is_hand_marked(cell)
    cell.is_locked = not cell.is_answer and (_has(cell, "grade") or _has(cell, "locked"))
    allowed = {"SOLUTION": cell.is_answer, "HIDDEN TESTS": _has(cell, "grade"), "MARK SCHEME": _has(cell, "task")}
    regions = {name: _regions(cell, name) for name in _HOMES}
    for name, found in regions.items():
        if found and not allowed[name]:
            raise Refused(cell.number, f"BEGIN {name} belongs in {_HOMES[name]}. Change the cell's kind.", found[0][0])
    for number, line in enumerate(cell.lines, 1):
        if cell.kind == "code" and _AUTOTEST.match(line):
            advice = "Run `nbgrader generate_assignment --source_with_tests`, and use the notebook that it writes."
            raise Refused(cell.number, f"AUTOTEST is not supported. {advice}", number)
    if cell.is_answer and not regions["SOLUTION"]:
        regions["SOLUTION"] = [range(1, len(cell.lines) + 1)]
    cell.solution_lines = {number for region in regions["SOLUTION"] for number in region}
    withheld = {number for found in regions.values() for region in found for number in region}
    kept = []
    for number, line in enumerate(cell.lines, 1):
        if any(number == region[0] for region in regions["SOLUTION"]):
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + stub for stub in (_CODE_STUB if cell.kind == "code" else _TEXT_STUB)]
        elif number not in withheld:
            kept.append(line)
    cell.handed_out = "\n".join(kept)


def _regions(cell: Cell, name: str) -> list[range]:
    """The numbers of the lines from each BEGIN `name` to its END."""
    found, begin = [], None
    for number, line in enumerate(cell.lines, 1):
        if f"BEGIN {name}" in line:
            if begin:
                raise Refused(cell.number, f"this BEGIN {name} is inside another. Close the first.", number)
            begin = number
        elif f"END {name}" in line:
            if not begin:
                raise Refused(cell.number, f"this END {name} has no BEGIN {name} before it.", number)
            found.append(range(begin, number + 1))
            begin = None
        elif re.fullmatch(rf"\s*#+\s*(begin|end)[\s_-]*{name.replace(' ', '.?').rstrip('S')}s?\W*", line, re.I):
            raise Refused(cell.number, f"this marker is misspelt. Write BEGIN {name} or END {name}.", number)
    if begin:
        raise Refused(cell.number, f"this BEGIN {name} is never closed. Add END {name}.", begin)
    return found


def _questions(cells: list[Cell]) -> list[Question]:
    """nbgrader has none. Here a run of answers and the tests after it are one, and so is each hand-marked cell."""
    questions: list[Question] = []
    graded: Question | None = None  # the one that the next test joins
    is_answered, heading = False, ""
    for cell in cells:
        if cell.kind == "markdown" and not cell.is_answer:
            heading = "".join(_HEADING.findall(cell.handed_out or "")[-1:]) or heading
        is_code_answer = cell.is_answer and cell.kind == "code"
        if is_code_answer and graded and graded.tests and is_answered:
            graded, is_answered = None, False
        if _is_hand_marked(cell) and _points(cell):
            title = "" if any(question.title == heading for question in questions) else heading
            questions.append(Question(cell.grade_id, cell.number, title, [], _points(cell), [cell.grade_id]))
            cell.question = questions[-1]
            if is_code_answer and not graded:  # any tests that follow are about this code
                graded, is_answered = cell.question, True
        elif is_code_answer or cell.is_test:
            if not graded or (is_code_answer and graded.hand_marked):
                graded = Question(_name(cell, cells, questions), cell.number)
                graded.title = "" if any(question.title == heading for question in questions) else heading
                questions.append(graded)
            cell.question = graded
            is_answered |= is_code_answer
            graded.tests += _tests(cell) if cell.is_test else []
    return [question for question in questions if question.tests or question.hand_marked]


def _name(first: Cell, cells: list[Cell], questions: list[Question]) -> str:
    """Its first cell's ID. One that nbgrader made up says nothing, so the name that the cell defines is better."""
    defined = re.search(r"^(?:def|class) (\w+)", first.handed_out or "", re.M | re.ASCII)
    taken = {name.lower() for name in (*(cell.grade_id for cell in cells), *(other.name for other in questions))}
    is_made_up = re.fullmatch(r"cell-[0-9a-f]{8,}", first.grade_id)
    return defined[1] if is_made_up and defined and defined[1].lower() not in taken else first.grade_id


def _tests(cell: Cell) -> list[Test]:
    """A cell earns its points as a whole. So if some of it is hidden, the rest is a public check worth nothing."""
    title = cell.grade_id.replace("_", " ")
    hidden = {number for region in _regions(cell, "HIDDEN TESTS") for number in region}
    whole = Test(cell, cell.source, _points(cell), "after_published" if hidden else "visible", title)
    whole.value_is_score = True
    if not hidden:
        return [whole]
    visible = "\n".join("" if number in hidden else line for number, line in enumerate(cell.lines, 1))
    return [Test(cell, visible, 0, "visible", title), whole]
