"""What a check imports, and the notebook's `check`.

Names load on first use, so that `--help` and the worker start without them.
"""

import sys
from importlib import import_module

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit(f"nn-autograder needs Python 3.10 or newer, and this is Python {sys.version.split()[0]}.")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from autograder.runtime.checks.assertions.curves import assert_curve as assert_curve
    from autograder.runtime.checks.assertions.curves import assert_learns as assert_learns
    from autograder.runtime.checks.assertions.figures import attach_figure as attach_figure
    from autograder.runtime.checks.assertions.figures import figure_of as figure_of
    from autograder.runtime.checks.assertions.forbidden import assert_no_loops as assert_no_loops
    from autograder.runtime.checks.assertions.forbidden import assert_not_used as assert_not_used
    from autograder.runtime.checks.assertions.gradients import assert_gradient as assert_gradient
    from autograder.runtime.checks.assertions.targets import assert_accuracy as assert_accuracy
    from autograder.runtime.checks.assertions.targets import assert_at_least as assert_at_least
    from autograder.runtime.checks.assertions.targets import assert_at_most as assert_at_most
    from autograder.runtime.checks.assertions.values import assert_close as assert_close
    from autograder.runtime.checks.assertions.values import assert_unchanged as assert_unchanged
    from autograder.runtime.checks.assertions.values import unpack as unpack
    from autograder.runtime.checks.failure import require as require
    from autograder.runtime.checks.mistakes import mistake as mistake
    from autograder.runtime.checks.points import award as award
    from autograder.runtime.checks.points import bonus as bonus
    from autograder.runtime.checks.programs import run_program as run_program
    from autograder.runtime.checks.proxy.link import call_in_worker as call_in_worker

_HOMES = {
    "assert_accuracy": "assertions.targets",
    "assert_at_least": "assertions.targets",
    "assert_at_most": "assertions.targets",
    "assert_close": "assertions.values",
    "assert_curve": "assertions.curves",
    "assert_gradient": "assertions.gradients",
    "assert_learns": "assertions.curves",
    "assert_no_loops": "assertions.forbidden",
    "assert_not_used": "assertions.forbidden",
    "assert_unchanged": "assertions.values",
    "attach_figure": "assertions.figures",
    "award": "points",
    "bonus": "points",
    "call_in_worker": "proxy.link",
    "figure_of": "assertions.figures",
    "mistake": "mistakes",
    "require": "failure",
    "run_program": "programs",
    "unpack": "assertions.values",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name == "check":  # a student's, in the notebook. It needs IPython, so `import *` leaves it out.
        return import_module("autograder.runtime.student.notebook").check
    if name not in _HOMES:
        raise AttributeError(f"autograder has no {name!r}; it offers {', '.join(_HOMES)}")
    return getattr(import_module(f"autograder.runtime.checks.{_HOMES[name]}"), name)
