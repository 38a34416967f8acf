"""Runs one file's statements in order and then, only where Python would have failed, mends what it can."""

import __future__

import ast
import builtins
import traceback
from collections import ChainMap
from collections.abc import Iterator
from types import ModuleType

from autograder.runtime.loading.runner import Runner
from autograder.runtime.loading.statements import IMPORTS, Runs, Statement, root_name
from autograder.runtime.loading.swap import Swapper, install
from autograder.runtime.loading.tracebacks import describe
from autograder.runtime.protocol.messages import Raised

_RETRIES = 4  # rounds; each can put right one more statement that stands above what it uses


class ModuleRun:
    def __init__(self, runner: Runner, module: ModuleType, statements: list[Statement], swappers: list[Swapper]):
        self._runner, self._notes, self._module, self._swappers = runner, runner.notes, module, swappers
        self._names = vars(module)
        in_force = (Runs.ALWAYS, Runs.AS_MAIN if module.__name__ == "__main__" else Runs.WHEN_IMPORTED)
        self._statements = [statement for statement in statements if statement.runs in in_force]
        self._held_back = [s for s in statements if s.runs not in in_force and s.runs is not Runs.WHEN_IMPORTED]
        self._failures: dict[Statement, Raised] = {}
        self._overwritten: dict[str, tuple[object, Statement]] = {}  # each name's last function, and what replaced it

    def run(self) -> None:
        for statement in self._without_stale_stubs():
            self._execute(statement)
        self._supply_missing_names()
        for swapper in self._swappers:
            swapper.complete(self._module)
        self._retry_failures()
        self._restore_functions()
        self._report_failures()

    def _execute(self, statement: Statement) -> None:
        before = {name: self._names.get(name, getattr(builtins, name, None)) for name in statement.binds}
        error = self._runner.execute(statement, self._module, self._swappers)
        if error and self._runner.is_caught(type(error)):  # by the code that is importing this file
            raise error
        if error and statement.is_definition:  # perhaps only an annotation is at fault
            lazy = Statement(statement.node, statement.filename, flags=__future__.annotations.compiler_flag)
            error = self._runner.execute(lazy, self._module, self._swappers)
        if error:
            self._failures[statement] = describe(error)
        self._overwritten |= {name: (value, statement) for name, value in before.items() if callable(value)}
        if isinstance(statement.node, ast.ClassDef) and not error:
            self._keep_finished_methods(statement, before[statement.node.name])

    def _without_stale_stubs(self) -> Iterator[Statement]:
        """An untouched copy of the stub's definition must not replace the finished one."""
        finished: dict[str, Statement] = {}
        for statement in self._statements:
            is_extension = not statement.binds.isdisjoint(_bases(statement.node))  # `class Tensor(Tensor):`
            if self._notes.is_untouched(statement) and not is_extension:
                if not statement.binds <= finished.keys():
                    yield statement
                continue
            for name in statement.binds:
                earlier, finished[name] = finished.get(name), statement
                is_redefined = earlier and earlier.is_definition and statement.is_definition and not is_extension
                if earlier and is_redefined and ast.dump(earlier.node) != ast.dump(statement.node):
                    self._notes.add(statement, f"{name} is defined again here; the last definition counts.")
            yield statement

    def _keep_finished_methods(self, statement: Statement, old: object) -> None:
        """A class that is defined again keeps the earlier one's methods where its own are still the stub's."""
        assert isinstance(statement.node, ast.ClassDef)
        new = self._names.get(statement.node.name)
        if isinstance(old, type) and isinstance(new, type):
            earlier = ChainMap(*(dict(vars(part)) for part in old.__mro__ if part.__name__ == old.__name__))
            for method in statement.node.body:
                is_known = isinstance(method, ast.FunctionDef) and method.name in earlier
                if is_known and self._notes.is_untouched(statement.with_node(method)):
                    [name] = statement.with_node(method).binds
                    install(new, name, earlier[name])

    def _supply_missing_names(self) -> None:
        """Code that Python would not run, as under the main guard, is the last resort for a name that is needed."""
        missing = self._missing_names()
        existing = dict(self._names)
        for statement in self._held_back:
            if missing <= self._names.keys():
                return
            if not _changes_any(statement, existing):
                self._runner.execute(statement, self._module, self._swappers)
                self._names.update(existing)
        for name in missing - self._names.keys():
            hint = f'{name} is set only under `if __name__ == "__main__":`, which an import of your file does not run.'
            self._notes.unbound[name] = hint

    def _missing_names(self) -> set[str]:
        """Those that held-back statements offer, and that graded code reads in vain."""
        if not self._held_back:
            return set()
        definitions = [statement for statement in self._statements if statement.is_definition]
        offered = set().union(*(s.binds for s in self._held_back), *(s.sets_globals for s in definitions))
        wanted = self._runner.graded.union(*(statement.mentions for statement in (*definitions, *self._failures)))
        missing = (offered & wanted) - self._names.keys() - vars(builtins).keys()
        return missing and missing & self._runner.dependencies.graded_needs()

    def _retry_failures(self) -> None:
        """A notebook's cells may have run in another order than they stand in. What a later one set stays as it is."""
        if not self._failures:
            return
        mattering = self._runner.dependencies.mattering(self._names)
        waiting: list[Statement] = []
        set_later: set[str] = set()
        for statement in reversed(self._statements):
            if statement not in self._failures:
                set_later |= statement.binds
            elif statement in mattering and (not statement.binds or statement.binds - set_later):
                waiting.insert(0, statement)
        for round_number in range(_RETRIES):
            for statement in waiting:
                if statement in self._failures and (name := self._failures[statement].undefined) in self._names:
                    del self._failures[statement]
                    self._execute(statement)
                    if statement not in self._failures:
                        self._notes.add(statement, f"run last, because {name} is not yet defined there.")
                elif statement in self._failures and isinstance(statement.node, ast.ClassDef) and round_number:
                    self._define_without_failing_members(statement, statement.node)

    def _define_without_failing_members(self, statement: Statement, node: ast.ClassDef) -> None:
        while error := self._runner.execute(statement.with_node(node), self._module, self._swappers):
            if not (member := _member_that_raised(node, error)):
                return
            self._notes.add_failure(statement.with_node(member), describe(error))
            node.body[node.body.index(member)] = ast.copy_location(ast.Pass(), member)
        del self._failures[statement]

    def _restore_functions(self) -> None:
        """After `train = X[:1000]`, graded code that only ever calls `train` still gets the function."""
        for name, (function, statement) in self._overwritten.items():
            if not callable(self._names.get(name, function)) and self._is_only_called(name):
                self._names[name] = function
                self._notes.add(statement, f"this reuses the name {name} for a value; the function was used.")

    def _is_only_called(self, name: str) -> bool:
        if name in self._runner.graded:
            return name not in self._runner.variables
        definitions = [s for s in self._runner.dependencies.graded_code() if s.is_definition and name in s.mentions]
        nodes = [node for statement in definitions for node in ast.walk(statement.node)]
        uses = sum(isinstance(node, ast.Name) and node.id == name for node in nodes)
        calls = sum(isinstance(node, ast.Call) and getattr(node.func, "id", "") == name for node in nodes)
        return uses == calls > 0

    def _report_failures(self) -> None:
        if not self._failures:
            return
        mattering = self._runner.dependencies.mattering(self._names)
        never_set = set().union(*(statement.binds for statement in self._failures))
        for statement, raised in self._failures.items():
            # One that only lacks an earlier failure's result says nothing new.
            is_knock_on = raised.undefined in never_set and not statement.binds & self._runner.graded
            if statement not in mattering:
                self._notes.add_unneeded(statement)
            elif statement.is_definition or not is_knock_on:
                self._notes.add_failure(statement, raised)


def _bases(node: ast.stmt) -> list[str]:
    return [root_name(base) for base in getattr(node, "bases", ())]


def _changes_any(statement: Statement, names: dict[str, object]) -> bool:
    """Whether it assigns one of `names`, or calls a method of one only for its effect."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            return root_name(owner) in names and not isinstance(names[root_name(owner)], ModuleType)
    return not isinstance(statement.node, IMPORTS) and not statement.binds.isdisjoint(names)


def _member_that_raised(node: ast.ClassDef, error: BaseException) -> ast.stmt | None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name == node.name]
    members = (part for part in node.body if not isinstance(part, ast.Pass))
    return next((part for part in members if lines and lines[0] <= (part.end_lineno or 0)), None)
