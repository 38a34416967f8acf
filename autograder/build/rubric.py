"""Reads the rubric off the collected checks."""

import inspect
import math
import numbers
from itertools import groupby
from pathlib import Path

import pytest

from autograder.build.error_locator import Locator
from autograder.build.refusals import lint
from autograder.course.assignment import parse_file
from autograder.runtime.checks import decorators
from autograder.runtime.checks.suite import Suite
from autograder.runtime.grading.grader import Grader
from autograder.runtime.model.bundle import VISIBILITIES, Check

_DEFERRED = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def question_of(path: Path) -> str:
    return path.stem.removeprefix("test_").removesuffix("_test")


def read_rubric(grader: Grader, locator: Locator) -> list[Check]:
    suite, questions = grader.suite, list(grader.bundle.config.questions)
    for path, error in suite.errors:
        cause = error.__cause__ or error
        advice = 'Put the call under if __name__ == "__main__".' if isinstance(cause, SystemExit) else cause
        raise locator.error(path, f"this file cannot be imported: {type(cause).__name__}: {advice}", error)
    _refuse_uncollected(suite, locator)
    checks = []
    for check_id, cases in groupby(suite.items, lambda case: case.rpartition("#")[0]):
        items = [suite.items[case] for case in cases]
        try:
            checks.append(_read_check(check_id, items, questions))
        except ValueError as problem:
            raise locator.error(items[0], f"{items[0].originalname} {problem}") from None
    assignment = locator.assignment
    if not checks and not (assignment.notebook and assignment.config.hand_marked):
        raise assignment.error(assignment.public / "checks", None, "there are no checks. Add a test_QUESTION.py.")
    for question in questions:
        if question not in grader.bundle.config.hand_marked and all(check.question != question for check in checks):
            advice = f"Write some in checks/test_{question}.py, or give it hand_marked = POINTS."
            raise assignment.config_error(question, f"{question} has no checks. {advice}")
    return checks


def _refuse_uncollected(suite: Suite, locator: Locator) -> None:
    collected = {
        place
        for item in suite.items.values()
        for code in [inspect.unwrap(item.function).__code__]
        for place in ((str(item.path), item.originalname), (code.co_filename, code.co_name))
    }
    for copy, path in locator.originals.items():
        for function in lint.weighted(parse_file(locator.assignment, path)):
            if (copy, function.name) not in collected:
                message = (
                    f"{function.name} would never run. A check is named test_*, in a file test_QUESTION.py, "
                    "at the top level or in a TestCase or a class Test* without __init__."
                )
                raise locator.assignment.error(path, function.lineno, message)


def _read_check(check_id: str, items: list[pytest.Function], questions: list[str]) -> Check:
    item, is_public = items[0], check_id.startswith("checks/")
    function, question = item.function, question_of(item.path)
    question = next((name for name in questions if name.replace("-", "_") == question), question)
    column = getattr(function, "__leaderboard_column__", None)
    weight, is_bonus = decorators.worth(function), hasattr(function, "__bonus__")
    if weight is None and column:
        weight = 0
    visibility = getattr(function, "__visibility__", "visible" if is_public else "after_published")
    order = getattr(function, "__leaderboard_sort_order__", "desc")
    if question not in questions:
        raise ValueError(
            f"belongs to no question. Add [questions.{question}] to assignment.toml, or rename or delete it."
        )
    if inspect.unwrap(function).__code__.co_flags & _DEFERRED:
        raise ValueError("is async or yields, so it would never run. Make it a plain function.")
    if weight is None:
        raise ValueError("has no weight. Put @weight(POINTS) above it; 0 is allowed.")
    if isinstance(weight, bool) or not isinstance(weight, numbers.Real) or not 0 <= float(weight) < math.inf:
        raise ValueError(f"has the weight {weight!r}. Give it a number, 0 or more.")
    if getattr(function, "__weight__", weight) != weight:
        raise ValueError("has both a weight and a bonus. Put the bonus on a check of its own.")
    if visibility not in VISIBILITIES:
        raise ValueError(f"has the visibility {visibility!r}. Use one of: {', '.join(VISIBILITIES)}.")
    if is_public and visibility != "visible":
        raise ValueError(
            "is a hidden check, and would reach the handout. Move it to the checks folder under solutions/."
        )
    if order not in ("asc", "desc"):
        raise ValueError(f"sorts the leaderboard by {order!r}. Use 'asc' or 'desc'.")
    title = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
    hide_errors = getattr(function, "__hide_errors__", None)
    return Check(
        check_id,
        question,
        title=title or item.originalname.removeprefix("test").replace("_", " ").strip() or item.originalname,
        points=0 if is_bonus else round(float(weight), 6),
        bonus=round(float(weight), 6) if is_bonus else 0,
        visibility=visibility,
        labels=[case.callspec.id if hasattr(case, "callspec") else "" for case in items],
        number=getattr(function, "__number__", None),
        tags=[str(tag) for tag in getattr(function, "__tags__", ())],
        hide_errors=None if hide_errors is None else str(hide_errors),
        leaderboard=(str(column), order) if column else None,
    )
