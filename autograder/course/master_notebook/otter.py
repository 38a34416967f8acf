"""Otter's markup: raw cells open and close blocks, which hold a question's text, prompt, solution and tests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.master_notebook import otter_lines
from autograder.course.master_notebook.model import Cell, Master, Question, Refused, Seed
from autograder.course.master_notebook.otter_config import AssignmentConfig, QuestionConfig, parse, parse_assignment
from autograder.course.master_notebook.otter_tests import read_tests
from autograder.runtime.text import points

_BOUNDARY = re.compile(r"\s*#\s*(begin|end)\s+(question|prompt|solution|tests)", re.I)
_ASSIGNMENT_CONFIG = re.compile(r"\s*#\s*assignment\s+config", re.I)
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.I)
_FENCED = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.M | re.S)
_ANSWER_PROMPT = "_Type your answer here, replacing this text._"


@dataclass
class _Block:
    """A question's cells, by the part that they are in."""

    start: Cell
    parts: list[tuple[str, Cell]]  # "question" is the part outside the others

    def cells(self, part: str) -> list[Cell]:
        return [cell for name, cell in self.parts if name == part]


def is_marked(cell: Cell) -> bool:
    if cell.kind == "raw":
        return bool(_BOUNDARY.match(cell.source) or _ASSIGNMENT_CONFIG.match(cell.source))
    return cell.kind == "markdown" and "```otter" in cell.source


def read(saved: list[Cell], folder: Path) -> Master:
    cells = [part for cell in saved for part in _unfenced(cell) if not _IGNORED_CELL.match(part.source)]
    master = Master("Otter", [], [], tests_share_names=False)
    config = AssignmentConfig()
    for count, cell in enumerate(cell for cell in cells if _is_config(cell)):
        if count:
            raise Refused(cell.number, "this is a second ASSIGNMENT CONFIG. Merge it with the first.")
        config, master.config_cell = parse_assignment(cell.source, cell.number, folder, master.notes), cell.number
    for entry in _blocks([cell for cell in cells if not _is_config(cell)]):
        if isinstance(entry, _Block):
            _add_question(entry, config, master)
        else:
            _strip(entry, config, is_solution=False)
            master.cells.append(entry)
    master.files, master.requirements = config.files, config.requirements or []
    master.private_files = [*config.autograder_files, *filter(None, [config.config_file])]
    master.wants_check_all = config.check_all_cell
    _apply_seed(config, master)
    return master


def _is_config(cell: Cell) -> bool:
    return cell.kind == "raw" and bool(_ASSIGNMENT_CONFIG.match(cell.source))


def _unfenced(cell: Cell) -> Iterator[Cell]:
    """Where an editor has no raw cells, their text stands in Markdown, between ```otter and ```."""
    if cell.kind != "markdown" or "```otter" not in cell.source:
        yield cell
        return
    for index, text in enumerate(_FENCED.split(cell.source)):
        if "```otter" in text:
            raise Refused(cell.number, "a ```otter block is never closed. Add ``` after it.")
        if text := text.strip("\n"):
            yield replace(cell, kind="raw" if index % 2 else "markdown", source=text, handed_out=text, id="")


def _blocks(cells: list[Cell]) -> Iterator[Cell | _Block]:
    """Each question, and each cell outside one."""
    opened: list[tuple[str, Cell]] = []
    parts: list[tuple[str, Cell]] = []
    for cell in cells:
        boundary = _BOUNDARY.match(cell.source)
        if boundary and cell.kind != "raw":
            # In a code cell, BEGIN SOLUTION marks lines.
            if boundary[2].lower() in ("question", "tests") and boundary[2].isupper():
                raise Refused(cell.number, f"{boundary[0].strip()} must be in a raw cell. Change the cell's type.")
            boundary = None
        if not boundary:
            if opened:
                parts.append((opened[-1][0], cell))
            else:
                yield cell
            continue
        is_begin, name = boundary[1].lower() == "begin", boundary[2].lower()
        if is_begin and len(opened) == (name != "question"):
            opened.append((name, cell))
        elif not is_begin and opened and opened[-1][0] == name:
            _, begin = opened.pop()
            if name == "question":
                yield _Block(begin, parts)
                parts = []
        elif opened and (is_begin or name in dict(opened)):
            inner, begin = opened[-1]
            raise Refused(cell.number, f"the block of cell {begin.number} is still open. Add # END {inner.upper()}.")
        else:
            missing = "QUESTION" if is_begin else name.upper()
            raise Refused(cell.number, f"{boundary[0].strip()} has no # BEGIN {missing} before it.")
    if opened:
        name, begin = opened[-1]
        raise Refused(begin.number, f"this block is never closed. Add # END {name.upper()}.")


def _strip(cell: Cell, config: AssignmentConfig, is_solution: bool) -> None:
    ignored = otter_lines.without_ignored_lines(cell)
    if cell.kind != "code":
        is_included = "otter_include" in cell.metadata.get("tags", ())
        cell.handed_out = None if is_solution and not is_included else cell.handed_out
    elif is_solution or config.strip_solutions_from_all_cells:
        otter_lines.strip_solutions(cell, ignored)
        cell.is_answer = is_solution or bool(cell.solution_lines)
    elif line := otter_lines.first_marker(cell):
        advice = "Put the cell between raw cells that say # BEGIN SOLUTION and # END SOLUTION."
        raise Refused(
            cell.number, f"this solution is outside a solution block, so students would get it. {advice}", line
        )


def _add_question(block: _Block, assignment: AssignmentConfig, master: Master) -> None:
    start = block.start.number
    config = parse(block.start.source, QuestionConfig, start)
    question = Question(str(config.name), start, has_check_cell=config.check_cell)
    if twin := next((other for other in master.questions if other.name == question.name), None):
        raise Refused(start, f"the question of cell {twin.cell} is called {twin.name} too. Rename one.")
    needs_prompt = config.manual and not block.cells("prompt")
    for part, cell in block.parts:
        cell.question = question
        if part == "tests":
            if cell.kind != "code":
                raise Refused(cell.number, "only code cells can be among the tests. Move this one.")
            cell.is_test, cell.handed_out = True, None
        else:
            _strip(cell, assignment, is_solution=part == "solution")
            cell.is_answer |= part == "prompt"
        if needs_prompt and part == "solution" and cell.kind == "markdown":
            master.cells.append(Cell(cell.number, "markdown", "", _ANSWER_PROMPT, is_answer=True, question=question))
            needs_prompt = False
        master.cells.append(cell)
    if test_cells := [cell for cell in block.cells("tests") if cell.source.strip()]:
        question.tests = read_tests(test_cells, config, start, assignment, master.notes)
    text = [cell for cell in block.cells("question") if cell.kind == "markdown"]
    if config.manual:
        question.hand_marked = _hand_marked(config, question, master.notes)
        question.answer_cells = [line for cell in text[:1] for line in cell.source.strip().split("\n")[:1]]
    if assignment.show_question_points and text:
        worth = question.hand_marked or sum(test.points for test in question.tests)
        text[-1].handed_out = f"{text[-1].handed_out}\n\n_Points:_ {points(worth)}"
    if question.tests or question.hand_marked:
        master.questions.append(question)
    elif config.points:
        raise Refused(start, f"{question.name} has points but no tests. Add some, or set manual: true.")
    else:
        master.notes.append(f"cell {start}: {question.name} has no tests and no points, so it is not graded.")


def _hand_marked(config: QuestionConfig, question: Question, notes: list[str]) -> float:
    place = f"cell {question.cell}: {question.name}"
    if config.points is None:
        notes.append(f"{place} does not give its points, so it is marked out of 1.")
        return 1
    if not isinstance(config.points, float):
        raise Refused(question.cell, "a manual question's points must be one number.")
    if any(test.points for test in question.tests):
        notes.append(
            f"{place} is manual and has tests. As in Otter, the tests earn points besides those marked by hand."
        )
    return config.points


def _apply_seed(config: AssignmentConfig, master: Master) -> None:
    if config.generate.seed is not None:
        master.seed = Seed(config.generate.seed, config.generate.seed_variable or "")
    if not config.seed or not config.seed.variable:
        return
    if config.seed.autograder_value is not None:
        master.seed = Seed(config.seed.autograder_value, config.seed.variable)
    assignment = re.compile(rf"^([ \t]*{re.escape(config.seed.variable)})[ \t]*=(?!=).*", re.M)
    for cell in master.cells:
        if cell.kind == "code" and cell.handed_out:
            cell.handed_out = assignment.sub(rf"\1 = {config.seed.student_value}", cell.handed_out)
