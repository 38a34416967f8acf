"""Finds the top-level statements that give a variable its value."""

from collections.abc import Iterator
from types import ModuleType

from autograder.runtime.diagnosis.orders import Spot
from autograder.runtime.loading.script import SCRIPT
from autograder.runtime.loading.statements import IMPORTS, Runs


def settings(modules: list[ModuleType], provided: list[str]) -> Iterator[tuple[str, Spot]]:
    """Each name with a statement that has set it so far, in their order. A live notebook keeps no statements."""
    for script in (vars(module)[SCRIPT] for module in modules if SCRIPT in vars(module)):
        for statement in script.statements:
            is_own = (
                statement.filename.rpartition("/")[2] not in provided
                and statement.has_run
                and statement.runs is Runs.ALWAYS
            )
            if is_own and not statement.is_definition and not isinstance(statement.node, IMPORTS):
                for name in sorted(statement.binds):
                    yield name, Spot(statement.filename, statement.node.lineno, f"`{name}` is last set here.")
