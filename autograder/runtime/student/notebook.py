"""The notebook's `check`."""

import contextlib
import inspect
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import numpy as np
from IPython.display import Image, display

from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.loading.mentions import Mentions
from autograder.runtime.loading.statements import names_in
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.protocol.messages import Loaded
from autograder.runtime.reports import terminal
from autograder.runtime.student.questions import checks_of, grade_questions

_HANDOUT = Path.cwd() if (Path.cwd() / "check.py").exists() else Path(__file__).parents[4]


def check(*questions: str) -> None:
    """Run the public checks of these questions, or of all, on the functions as they are defined now."""
    module, bundle = sys.modules["__main__"], Bundle.open(_HANDOUT)
    vars(module)[STUDENT_MARK] = "your notebook"
    host = LiveHost(module, Loaded(mentions=_mentions(module)))
    with _keeping_random_state(), Grader(bundle) as grader:
        grader.suite.forks = False  # a kernel has threads and sockets that a fork must not share
        result = grade_questions(
            bundle,
            checks_of(bundle, questions),
            lambda chosen: grader.grade_hosted(lambda swaps: host, chosen, pictures=True),
        )
        if not result.passed:
            from autograder.runtime.student.kernel_diagnosis import diagnose_live

            result = diagnose_live(grader, result, module)
    print(terminal.render(result, colour=True))
    for figure in (figure for entry in result.checks for figure in entry.figures):
        display(Image(figure))


@contextlib.contextmanager
def _keeping_random_state() -> Iterator[None]:
    """Checks seed the global generators, after which every experiment in the notebook would draw the same numbers."""
    with contextlib.ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
        yield


def _mentions(module: ModuleType) -> Mentions:
    mentions = {}
    for name, value in list(vars(module).items()):
        is_own_class = isinstance(value, type) and value.__module__ == module.__name__
        members = vars(value).values() if is_own_class else [value]
        functions = filter(inspect.isfunction, map(inspect.unwrap, filter(inspect.isfunction, members)))
        mentions[name] = {found for function in functions for found in names_in(function.__code__)}
    return mentions
