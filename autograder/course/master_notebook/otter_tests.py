"""Otter's test cells, and how a question's points are shared among them."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from autograder.course.master_notebook.model import Cell, Refused, Test
from autograder.course.master_notebook.otter_config import (
    AssignmentConfig,
    EachTest,
    QuestionConfig,
    TestConfig,
    parse,
)
from autograder.course.master_notebook.otter_lines import blank

_BEGIN_CONFIG = re.compile(r"""\s*(?:.\s*=\s*)?["']{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG""", re.I)
_END_CONFIG = re.compile(r"""\s*["']{1,3};?\s*#\s*END\s*TEST\s*CONFIG""", re.I)


def read_tests(
    cells: list[Cell], question: QuestionConfig, start: int, assignment: AssignmentConfig, notes: list[str]
) -> list[Test]:
    """`start` is the cell that holds the question's configuration."""
    configs = [_config(cell) for cell in cells]
    notes += [
        f"cell {cell.number}: success_message has no effect here."
        for cell, config in zip(cells, configs)
        if config.success_message
    ]
    hidden = "after_published" if assignment.generate.show_hidden else "hidden"
    as_output = assignment.tests.ok_format
    tests = [
        Test(
            cell,
            cell.source,
            points,
            hidden if config.hidden else "visible",
            config.name or f"{question.name} - {number}",
            expected_output=_saved_output(cell) if as_output else None,
            calls_function=not as_output,
            failure_message=config.failure_message or "",
        )
        for number, (cell, config, points) in enumerate(
            zip(cells, configs, _rounded(_points(question, configs, start))), 1
        )
    ]
    if not question.all_or_nothing or len(tests) < 2:
        return tests
    visibility = hidden if any(config.hidden for config in configs) else "visible"
    total = sum(test.points for test in tests)
    title = f"{question.name}, all of its tests"
    together = replace(tests[-1], points=total, visibility=visibility, title=title, along_with=tests[:-1])
    return [*(replace(test, points=0) for test in tests if test.visibility == "visible"), together]


def _config(cell: Cell) -> TestConfig:
    """Read the test's configuration, and take it out of the cell's source."""
    lines, config = cell.lines, TestConfig()
    first = next((line for line in lines if line.strip()), "")
    is_hidden = bool(re.match(r"\s*#.*\bhidden\b", first, re.I))
    begin = next((index for index, line in enumerate(lines) if _BEGIN_CONFIG.match(line)), None)
    if begin is not None:
        end = next((index for index, line in enumerate(lines) if index > begin and _END_CONFIG.match(line)), None)
        if end is None:
            raise Refused(cell.number, 'this TEST CONFIG is never closed. Add """ # END TEST CONFIG.', begin + 1)
        config = parse("\n".join(lines[begin + 1 : end]), TestConfig, cell.number)
        blank(cell, set(range(begin + 1, end + 2)))
    if config.hidden is None:
        # Otter looks only at the first line, and would publish a test whose # HIDDEN stands lower.
        config.hidden = is_hidden or any(re.fullmatch(r"\s*#+\s*HIDDEN( TEST)?\W*", line) for line in lines)
    return config


def _saved_output(cell: Cell) -> str:
    shown = (output for output in cell.outputs if output.get("name") != "stderr")
    texts = (output.get("text") or output.get("data", {}).get("text/plain", "") for output in shown)
    return "".join("".join(text) for text in texts).replace("\r\n", "\n")


def _rounded(points: list[float]) -> list[float]:
    """To the six places that a rubric keeps, with the same sum: a third of a point, three times, must make one."""
    sums = [0, *(round(total, 6) for total in accumulate(points))]
    return [round(after - before, 6) for before, after in pairwise(sums)]


def _points(question: QuestionConfig, tests: list[TestConfig], start: int) -> list[float]:
    total = question.points.each * len(tests) if isinstance(question.points, EachTest) else question.points
    if isinstance(total, list):
        if len(total) != len(tests):
            raise Refused(start, f"points lists {len(total)} values, for {len(tests)} tests. Give one for each.")
        return total
    assigned = sum(test.points or 0 for test in tests)
    if total is None:
        total = assigned or 1
    if assigned > total + 1e-9:
        raise Refused(start, f"its tests are worth {assigned:g} points, more than its own {total:g}. Change one.")
    sharers = sum(test.points is None for test in tests)
    return [max(total - assigned, 0) / sharers if test.points is None else test.points for test in tests]
