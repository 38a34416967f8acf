"""The notebook's `check`."""

import inspect
import sys
from pathlib import Path
from types import ModuleType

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

_HANDOUT = Path.cwd() if (Path.cwd() / "check.py").exists() else Path(__file__).parents[3]


def check(*questions: str) -> None:
    """Run the public checks of these questions, or of all, on the functions as they are defined now."""
    module, bundle = sys.modules["__main__"], Bundle.open(_HANDOUT)
    vars(module)[STUDENT_MARK] = "your notebook"
    host = LiveHost(module, Loaded(mentions=_mentions(module)))
    with Grader(bundle) as grader:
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


def _mentions(module: ModuleType) -> Mentions:
    mentions = {}
    for name, value in list(vars(module).items()):
        is_own_class = isinstance(value, type) and value.__module__ == module.__name__
        members = vars(value).values() if is_own_class else [value]
        functions = filter(inspect.isfunction, map(inspect.unwrap, filter(inspect.isfunction, members)))
        mentions[name] = {found for function in functions for found in names_in(function.__code__)}
    return mentions
