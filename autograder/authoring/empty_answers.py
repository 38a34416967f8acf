"""Finds the checks that pay for no work: for zeros, which agree with their own finite differences, or made-up losses.

Only the reference knows what form each answer has. So it runs as usual, and each answer is emptied on its way out.
"""

import contextlib
import functools
import io
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from autograder.authoring.emptying import Emptier, MadeUpLosses, Zeros
from autograder.build.time_limit import time_limit
from autograder.course.solution import Solution
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.layout import import_name


@dataclass(frozen=True)
class Payment:
    """What a check gives for an empty answer."""

    check: Check
    points: float
    answer: str


def payments(solution: Solution, grader: Grader) -> list[Payment]:
    """For each check that pays, the empty answer that it pays most for."""
    written = [name for name in solution.definitions if solution.is_solution(name)]
    found = []
    for check in (check for check in grader.bundle.checks if check.points):
        # An error is carried forward, so the better counts of all answers empty and of earlier questions correct.
        choices = dict.fromkeys([tuple(written), tuple(_without_earlier_questions(written, check, grader))])
        tries = [
            Payment(check, _points(check, names, filling, grader), filling.title)
            for filling in (Zeros, MadeUpLosses)
            for names in choices
        ]
        found.append(max(tries, key=lambda payment: payment.points))
    return [payment for payment in found if payment.points]


def _without_earlier_questions(names: list[str], check: Check, grader: Grader) -> list[str]:
    questions = grader.bundle.config.questions
    earlier = list(questions.values())[: list(questions).index(check.question)]
    corrected = tuple(f"{name}." for question in earlier for name in question.defines)
    return [name for name in names if not f"{name}.".startswith(corrected)]


def _points(check: Check, names: Collection[str], filling: type[Zeros], grader: Grader) -> float:
    credit = 0.0
    for case in check.cases:
        module = EmptyModule(grader, names, filling())
        with time_limit(grader.bundle.config.limits.check_seconds):
            outcome, execution = grader.run_case("", check, case, transport_to(LiveHost(module.root)))
        # A check that met no empty answer tests something else, such as the layers of a model or a program's output.
        if module.has_answered or not module.variables.isdisjoint(execution.names_used):
            credit += outcome.credit
    return check.points * credit / len(check.cases)


class EmptyModule:
    """A copy of the reference in which the definitions in `names` give empty answers."""

    def __init__(self, grader: Grader, names: Collection[str], filling: Zeros) -> None:
        self.root = grader.reference.load()
        self.has_answered = False
        self.variables: set[str] = set()  # those emptied
        self._filling = filling
        self._is_inside = False  # calls between the reference's own functions get true answers
        self._modules = _modules_of(self.root, {import_name(file) for file in grader.bundle.private.reference})
        for name in names:
            *path, last = name.split(".")
            owner = functools.reduce(getattr, path, self.root)
            if last in vars(owner):  # a statement that no check depends on has not run
                self._replace(owner, last)

    def _replace(self, owner: Any, name: str) -> None:
        old = vars(owner)[name]
        if isinstance(old, type):  # its methods are named too
            return
        if isinstance(old, (staticmethod, classmethod)):
            new: Any = type(old)(self._wrap(old.__func__))
        elif isinstance(old, property) and old.fget:
            new = old.getter(self._wrap(old.fget))
        elif callable(old):
            new = self._wrap(old)
        elif isinstance(owner, ModuleType):
            # To choose an option or to name a count is a guess, which a student may make, and no empty answer.
            setattr(owner, name, None if isinstance(old, int) else self._emptier([]).empty(old))
            self.variables.add(name)
            return
        else:
            return
        for holder in (owner, *self._modules.values()):
            for alias in [alias for alias, value in vars(holder).items() if value is old]:
                setattr(holder, alias, new)

    def _wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def give_empty_answer(*args: Any, **kwargs: Any) -> Any:
            if self._is_inside:
                return function(*args, **kwargs)
            emptier = self._emptier([*args, *kwargs.values()])
            self._is_inside = True
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    result = function(*args, **kwargs)
                # To put a model together is work, whatever its weights are.
                if isinstance(function, FunctionType) and function.__name__ == "__init__":
                    return result
                self.has_answered |= emptier.was_given_arrays or not hasattr(result, "__dict__")
                return emptier.finish(result)
            finally:
                self._is_inside = False

        return give_empty_answer

    def _emptier(self, arguments: list[Any]) -> Emptier:
        return Emptier(arguments, self._filling, self._modules.keys(), self._wrap)


def _modules_of(root: ModuleType, names: Collection[str]) -> dict[str, ModuleType]:
    """By name: `root` and, where students work in several files, the module of each."""
    found = [root]
    for module in found:
        inner = (value for value in vars(module).values() if isinstance(value, ModuleType))
        found += [other for other in inner if other.__name__ in names and other not in found]
    return {module.__name__: module for module in found}
