"""Turns a master notebook into what any assignment has: a reference, a stub, questions and check files."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property

from autograder.course.master_notebook.model import Master, Question, Refused, Test
from autograder.course.master_notebook.names import Names, runs
from autograder.course.master_notebook.statements import as_python, statements
from autograder.runtime.checks.cells.model import CellTest
from autograder.runtime.model import config
from autograder.runtime.model.outline import STOP_COMMENT, Landmark, Outline, Stop, digest

CELL_COMMENT = "# %% cell"  # with its number, stands above what was made from a cell
CHECKS_FOLDER = "checks/from_notebook"
_CHECK_IMPORTS = """\
from gradescope_utils.autograder_utils.decorators import visibility, weight

from autograder.runtime.checks.cells.run import run_cells
from autograder.runtime.checks.cells.model import CellTest
"""
_DEFINED = re.compile(r"^(?:def +|class +)(\w+)|^(\w+) *=", re.M)


def id_of(question: Question) -> str:
    return re.sub(r"[^\w-]", "_", question.name, flags=re.ASCII)


class Conversion:
    """With `has_private_files`, hidden tests run in the bundle's hidden/data, where those are."""

    def __init__(self, master: Master, has_private_files: bool = False) -> None:
        self.master, self.names = master, Names(master)
        self._has_private_files = has_private_files
        ids: dict[str, Question] = {}
        for question in master.questions:
            if (twin := ids.setdefault(id_of(question).replace("-", "_").lower(), question)) is not question:
                raise Refused(question.cell, f"{question.name} is named too much like {twin.name}. Rename one.")
            question.tests = [test for test in question.tests if test.points or self._does_something(test)]
        self.stops = list(self._find_stops())

    @property
    def tests(self) -> list[Test]:
        return [part for question in self.master.questions for test in question.tests for part in test.parts]

    @cached_property
    def questions(self) -> dict[str, config.Question]:
        return {
            id_of(question): config.Question(
                title=question.title or question.name,
                defines=self.names.defines(question) if question.tests else [],
                hand_marked=question.hand_marked,
                answer_cells=question.answer_cells,
                given_lines=self._given_lines(question) if question.hand_marked else [],
            )
            for question in self.master.questions
            if question.tests or question.hand_marked
        }

    def _given_lines(self, question: Question) -> list[str]:
        """Of its cells as students get them, and of the next one, before which they may add cells of their own."""
        cells = [cell for cell in self.master.cells if cell.handed_out is not None]
        pairs = zip([None, *(cell.question for cell in cells)], cells)
        texts = [cell.handed_out or "" for before, cell in pairs if question in (before, cell.question)]
        return sorted({line.strip() for text in texts for line in text.split("\n")} - {""})

    @cached_property
    def before_each_cell(self) -> str:
        if not (seed := self.master.seed):
            return ""
        if seed.variable:
            return f"{seed.variable} = {seed.value}"
        return f"import numpy as _np, random as _random\n_np.random.seed({seed.value})\n_random.seed({seed.value})"

    @cached_property
    def reference(self) -> str:
        """The code as one file. Below each cell's comment, lines are as in the cell."""
        return self._as_file(is_reference=True)

    @cached_property
    def stub(self) -> str:
        return self._as_file(is_reference=False)

    @cached_property
    def solution_lines(self) -> list[int]:
        """The lines of `reference` that students write."""
        answers = {cell.number: cell for cell in self.master.cells if cell.kind == "code" and cell.is_answer}
        return [
            start + line
            for start, number in cell_comments(self.reference)
            for line in sorted(answers[number].solution_lines if number in answers else ())
        ]

    @cached_property
    def outline(self) -> Outline:
        handed_out = [
            (position, cell) for position, cell in enumerate(self.master.cells) if cell.handed_out is not None
        ]
        digests = Counter(digest(cell.handed_out or "") for _, cell in handed_out)
        landmarks = []
        for position, cell in handed_out:
            text, is_code = cell.handed_out or "", cell.kind == "code"
            landmark = Landmark(
                sum(stop <= position for stop, _ in self.stops) - cell.is_test,
                cell.id,
                cell.grade_id,
                digest(text) if digests[digest(text)] == 1 and text.strip() else None,
                is_answer=is_code and cell.is_answer,
                is_test=cell.is_test,
                locked_source=text if is_code and cell.is_locked and not cell.is_test else None,
                names=[a or b for a, b in _DEFINED.findall(text)] if is_code and cell.is_answer else [],
            )
            landmarks.append(landmark)
        return Outline(landmarks, [self._stop(tests) for _, tests in self.stops])

    def check_files(self, is_public: bool) -> dict[str, str]:
        files = {}
        for question in self.master.questions:
            tests = [test for test in question.tests if (test.visibility == "visible") == is_public]
            if tests:
                name = f"{CHECKS_FOLDER}/test_{id_of(question).replace('-', '_')}.py"
                files[name] = "\n\n".join([_CHECK_IMPORTS + self._early_imports(tests), *map(self._check, tests)])
        return files

    def _does_something(self, test: Test) -> bool:
        return any(not found.source.startswith(("'", '"', "pass")) for found in statements(test.cell, test.source))

    def _find_stops(self) -> Iterator[tuple[int, list[Test]]]:
        """Where tests run, as the position of the cell that follows, and those tests."""
        positions = {id(cell): position for position, cell in enumerate(self.master.cells)}
        stops: dict[int, list[Test]] = {}
        for question in (question for question in self.master.questions if question.tests):
            if not self.master.tests_share_names:
                end = max(positions[id(cell)] for cell in self.master.cells if cell.question is question)
                stops[end + 1] = question.tests
                continue
            start = None
            for test in question.tests:  # those with no other code between them share a stop
                position = positions[id(test.cell)]
                if start is None or any(runs(cell) and not cell.is_test for cell in self.master.cells[start:position]):
                    start = position
                stops.setdefault(start, []).append(test)
        yield from sorted(stops.items())

    def _stop(self, tests: list[Test]) -> Stop:
        question = tests[0].cell.question
        assert question
        cells = {test.cell.number: test.cell for test in tests}.values()
        set_up = "\n".join(filter(None, map(self.names.left_for_later, cells)))
        is_last = tests[-1] is question.tests[-1]
        checked_as = sorted({question.name, id_of(question)}) if is_last else []
        return Stop(id_of(question), checked_as, sorted(set(map(function_name, tests))), set_up)

    def _as_file(self, is_reference: bool) -> str:
        stops = {position: number for number, (position, _) in enumerate(self.stops)}
        parts = []
        for position, cell in enumerate([*self.master.cells, None]):
            if position in stops:
                parts += [f"{STOP_COMMENT} {stops[position]}", self.outline.stops[stops[position]].set_up]
            if cell and runs(cell) and not cell.is_test:
                parts += [self.before_each_cell] if is_reference else []
                source = cell.source if is_reference else cell.handed_out or ""
                parts.append(f"{CELL_COMMENT} {cell.number}\n{as_python(source)}\n")
        return "\n".join(filter(None, parts)) + "\n"

    def _early_imports(self, tests: list[Test]) -> str:
        """So that the zips require what the tests import, and the grader imports it once and not for each student."""
        parts = [part for test in tests for part in test.parts]
        sources = [source for part in parts for source in (as_python(part.source), *self.names.set_up(part))]
        modules: set[str] = set()
        for node in (node for source in sources for node in ast.walk(ast.parse(source))):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.add(node.module)
        modules -= {"__main__", "__future__"}
        return "".join(f"\ntry:\n    import {name} as _\nexcept ImportError:\n    pass\n" for name in sorted(modules))

    def _check(self, test: Test) -> str:
        arguments = "".join(f"        {self._cell_test(part, test)},\n" for part in test.parts)
        return (
            f"{CELL_COMMENT} {test.cell.number}\n"
            f"@weight({test.points!r})\n"
            f"@visibility({test.visibility!r})\n"
            f"def {function_name(test)}(student):\n"
            f"    {_title(test)!r}\n"
            f"    run_cells(\n        student,\n{arguments}    )\n"
        )

    def _cell_test(self, test: Test, check: Test) -> str:
        is_hidden = check.visibility != "visible"
        seeding = [self.before_each_cell] if is_hidden and self.master.seed and not self.master.seed.variable else []
        set_up = self.names.set_up(test)
        # Other names would tell students of the solution's helpers.
        words = set(re.findall(r"\w+", "\n".join([test.source, *set_up])))
        cell_test = CellTest(
            code_of(test),
            set_up=[*set_up, *seeding],
            names=[name for name in self.names.defined_before(test) if name in words],
            shared=[name for name in self.names.shared(test) if name in words],
            assigns_shared=self.master.tests_share_names,
            expected_output=test.expected_output,
            calls_function=test.calls_function,
            points_of_value=test.points if test.value_is_score else 0,
            failure_message=test.failure_message,
            folder="hidden/data" if is_hidden and self._has_private_files else "",
        )
        given = {name: value for name, value in asdict(cell_test).items() if value or name == "expected_output"}
        given.setdefault("source", "")
        return f"CellTest({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def code_of(test: Test) -> str:
    """What runs. A function's call below it is only for the author's own run of the notebook."""
    source = as_python(test.source)
    return "\n".join(source.split("\n")[: ast.parse(source).body[0].end_lineno]) if test.calls_function else source


def cell_comments(text: str) -> list[tuple[int, int]]:
    """The line of each cell's comment in a file that was made from the notebook, and the cell's number."""
    comments = (
        (line, re.fullmatch(rf"{CELL_COMMENT} (\d+)", source)) for line, source in enumerate(text.split("\n"), 1)
    )
    return [(line, int(comment[1])) for line, comment in comments if comment]


def function_name(test: Test) -> str:
    return f"test_{'cells_to' if test.along_with else 'cell'}_{test.cell.number}"


def _title(test: Test) -> str:
    """A string at the top of an nbgrader test says what it is for."""
    handed_out = test.cell.handed_out
    if handed_out is None:
        return test.title
    title = ast.get_docstring(ast.parse(as_python(handed_out))) or test.title
    return title if test.visibility == "visible" else f"{title.rstrip('.')}, with hidden tests"
