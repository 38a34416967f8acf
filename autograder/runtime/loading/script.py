"""Runs a loaded file again as `python FILE` would: every statement, main guard included, up to the first error."""

import builtins
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from autograder.runtime.loading.statements import Runs, Statement
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.model.source import Swap

SCRIPT = "__autograder_script__"  # a module's `Script`, in its globals


@dataclass
class Script:
    statements: list[Statement]
    swaps: list[Swap]  # so that an error is carried forward into a program too
    folder: Callable[[], str]  # gives the folder to run in

    @property
    def calls(self) -> list[str]:
        """The names that its code outside definitions mentions."""
        mentions = (statement.mentions for statement in self.statements if not statement.is_definition)
        return sorted(set().union(*mentions))

    def run(self, loaded: ModuleType) -> None:
        """As a new `__main__`, with the same rules on imports as the `loaded` module has."""
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update({name: vars(loaded).get(name) for name in ("__file__", "__package__", "__builtins__")})
        vars(main)[STUDENT_MARK] = ""
        vars(loaded)["__builtins__"].update(input=builtins.input, print=builtins.print)
        swappers = [Swapper(swap) for swap in self.swaps]
        for statement in self.statements:
            if statement.runs in (Runs.ALWAYS, Runs.AS_MAIN):
                exec(statement.code, vars(main))
                for swapper in swappers:
                    swapper.apply(main)
