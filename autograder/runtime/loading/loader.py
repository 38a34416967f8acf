"""Loads a submission one top-level statement at a time, so that a statement that fails spoils nothing else."""

import ast
import importlib.machinery
import io
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

from autograder.runtime.loading import serial_pools
from autograder.runtime.loading.environment import is_inside, is_strict, relax, student_builtins
from autograder.runtime.loading.mentions import Mentions, mentions_of
from autograder.runtime.loading.notes import Notes
from autograder.runtime.loading.plan import Plan
from autograder.runtime.loading.source import parse
from autograder.runtime.loading.steps import Step
from autograder.runtime.loading.swap import Swapper, install
from autograder.runtime.loading.tracebacks import STUDENT_MARK, describe
from autograder.runtime.loading.unreadable import is_unreadable
from autograder.runtime.model.source import Cell
from autograder.runtime.protocol.messages import Loaded, Program, Raised
from autograder.runtime.text import decode

_RETRIES = 4  # rounds; each can put right one more statement that stands above what it uses


class Loader:
    """`announce` hears of each statement that might never return, before it runs."""

    def __init__(self, program: Program, root: str, announce: Callable[[str], object], interactive: bool = False):
        self._program, self._root, self._announce = program, root, announce
        self._builtins = student_builtins(program.libraries, root, interactive)
        self._swappers = [Swapper(swap) for swap in program.swaps]
        self._wanted = set(program.entry_points)  # grows with the names that code may want from helper modules
        self._notes = Notes(program)
        self._mentions: Mentions = {}
        self._unbound: dict[str, str] = {}

    def load(self) -> tuple[ModuleType, Loaded]:
        folder = os.path.normpath(os.path.join(self._root, self._program.folder))
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
        sys.path[:0] = dict.fromkeys([folder, self._root])
        sys.path_hooks.insert(0, self._finder)
        name = self._program.module
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = os.path.join(folder, f"{name}.py")
        module.__spec__ = importlib.machinery.ModuleSpec(name, None, origin=module.__file__)
        sys.argv = [f"{name}.py"]
        shared = (swap.shared for swap in self._program.swaps)
        plan = self._run(module, self._program.cells, set(self._program.entry_points).union(*shared))
        # Code that catches nothing can only be harmed by a setting left over from debugging.
        if is_strict() and not any(isinstance(node, ast.Try) for node in _defining_nodes(plan)):
            relax()
            self._notes.lines.append("Warnings, which your top-level code turns into errors, were left as warnings.")
        for error in (swapper.error for swapper in self._swappers if swapper.error):
            self._notes.lines.append(f"A definition could not be swapped in: {error!r}")
        self._announce = lambda place: None
        return module, Loaded(self._notes.shortlist(), self._mentions, self._unbound)

    def _finder(self, path: str) -> importlib.machinery.FileFinder:
        """Has the student's helper modules loaded as tolerantly as the main one."""
        if not is_inside(path, self._root):
            raise ImportError
        outer = self

        class HelperLoader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                cell = Cell(os.path.relpath(self.path, outer._root), decode(Path(self.path).read_bytes()))
                outer._run(module, [cell], set(outer._wanted))

        return importlib.machinery.FileFinder(path, (HelperLoader, [".py"]))

    def _run(self, module: ModuleType, cells: list[Cell], wanted: set[str]) -> Plan:
        namespace = vars(module)
        namespace.update({"__builtins__": self._builtins, STUDENT_MARK: ""})
        plan = Plan(self._statements(cells), wanted, self._program.entry_points)
        self._wanted.update(*(step.mentions for step in plan.steps))
        if any(name.startswith(serial_pools.LIBRARIES) for name in self._wanted):
            serial_pools.replace_process_pools()
        for name, names in mentions_of(plan.steps).items():
            self._mentions.setdefault(name, set()).update(names)
        functions: dict[str, tuple[object, Step]] = {}  # each name's last function, and what next assigned the name
        failures: dict[Step, Raised] = {}
        for step in self._runnable(plan.steps):
            for name in step.binds:
                if callable(function := namespace.get(name, self._builtins.get(name))):
                    functions[name] = function, step
            if raised := self._execute(step, module):
                failures[step] = raised
            elif isinstance(step.node, ast.ClassDef) and step.node.name in functions:
                self._keep_finished_methods(step, functions[step.node.name][0], namespace[step.node.name])
        self._retry(failures, plan, module)
        for name, (function, step) in functions.items():
            if not callable(namespace.get(name, function)) and self._is_called(name, plan):
                namespace[name] = function
                self._notes.add(step, f"this reuses the name {name} for a value; the function was used.")
        self._notes.add_skipped(plan.skipped)
        return plan

    def _statements(self, cells: list[Cell]) -> Iterator[tuple[ast.stmt, str]]:
        for cell in cells:
            linecache.cache[cell.filename] = (len(cell.text), None, io.StringIO(cell.text).readlines(), cell.filename)
            yield from ((self._mended(node), cell.filename) for node in parse(cell, self._notes.lines))

    def _mended(self, node: ast.stmt, owner: str = "") -> ast.stmt:
        """A slip of the keyboard in code that the handout gave belongs to no question, so the handout's is used."""
        if isinstance(node, ast.ClassDef):
            node.body = [self._mended(part, f"{node.name}.") for part in node.body]
        elif isinstance(node, ast.FunctionDef) and is_unreadable(node) and owner + node.name in self._program.given:
            self._notes.lines.append(f"The handout's {owner}{node.name} was used, because yours cannot be read.")
            return ast.increment_lineno(ast.parse(self._program.given[owner + node.name]).body[0], node.lineno - 1)
        return node

    def _runnable(self, steps: list[Step]) -> Iterator[Step]:
        finished: dict[str, Step] = {}
        for step in steps:
            if not self._notes.is_untouched(step):
                for name in step.binds & finished.keys() if step.is_definition else ():
                    if finished[name].is_definition and ast.dump(finished[name].node) != ast.dump(step.node):
                        self._notes.add(step, f"{name} is defined again here; the last definition counts.")
                finished |= dict.fromkeys(step.binds, step) if step.is_definition or step.is_free else {}
            elif step.binds <= finished.keys():
                continue  # an untouched copy of the stub's definition must not replace the finished one
            if step.where in self._program.abandoned:
                self._notes.add(step, f"skipped, because it {self._program.abandoned[step.where]}.")
            else:
                yield step

    def _keep_finished_methods(self, step: Step, old: object, new: object) -> None:
        """A class that is defined again keeps the earlier one's methods where its own are still the stub's."""
        if isinstance(old, type) and isinstance(new, type) and isinstance(step.node, ast.ClassDef):
            for part in (part for part in step.node.body if isinstance(part, ast.FunctionDef)):
                if part.name in vars(old) and self._notes.is_untouched(Step(part, step.place)):
                    install(new, part.name, vars(old)[part.name])

    def _execute(self, step: Step, module: ModuleType, spare_class: bool = False) -> Raised | None:
        """With `spare_class`, a class does without each of its members that raises."""
        node = step.node
        if not step.is_free or isinstance(node, ast.ClassDef) or getattr(node, "decorator_list", None):
            self._announce(step.where)
        try:
            exec(step.code, vars(module))
        except BaseException as error:
            if not (spare_class and isinstance(node, ast.ClassDef) and (member := _member_that_raised(node, error))):
                return describe(error)
            self._give_up(Step(member, step.place), describe(error))
            node.body[node.body.index(member)] = ast.copy_location(ast.Pass(), member)
            return self._execute(Step(node, step.place), module, spare_class)
        finally:
            for swapper in self._swappers:
                swapper.apply(module)
        return None

    def _retry(self, failures: dict[Step, Raised], plan: Plan, module: ModuleType) -> None:
        """A notebook's cells may have run in another order than they stand in. What a later one set stays as it is."""
        waiting: list[Step] = []
        set_later: set[str] = set()
        for step in reversed(plan.steps):
            if step not in failures:
                set_later |= step.binds
            elif not step.binds or step.binds - set_later:
                waiting.insert(0, step)
        for retry in range(_RETRIES):
            for swapper in self._swappers if module.__name__ == self._program.module else ():
                swapper.apply(module, add_missing=True)
            if not (waiting := [step for step in waiting if step in failures]):
                break
            for step in waiting:
                is_ready = failures[step].undefined in vars(module)
                if is_ready or isinstance(step.node, ast.ClassDef):
                    earlier = failures.pop(step)
                    if raised := self._execute(step, module, spare_class=retry > 0):
                        failures[step] = raised
                    elif is_ready:
                        self._notes.add(step, f"run last, because {earlier.undefined} is not yet defined there.")
        for step, raised in failures.items():
            self._give_up(step, raised)

    def _give_up(self, step: Step, raised: Raised) -> None:
        remark = f"skipped, because it raised {raised.types[0]}: {raised.message}"
        self._unbound.update(dict.fromkeys(step.binds, f"{step.where}: {remark}"))
        if step.is_definition or not self._notes.is_ours(step):
            self._notes.add(step, remark)

    def _is_called(self, name: str, plan: Plan) -> bool:
        calls = (node for node in _defining_nodes(plan) if isinstance(node, ast.Call))
        return name in self._program.entry_points or any(getattr(call.func, "id", "") == name for call in calls)


def _defining_nodes(plan: Plan) -> Iterator[ast.AST]:
    return (node for step in plan.steps if step.is_definition for node in step.nodes)


def _member_that_raised(node: ast.ClassDef, error: BaseException) -> ast.stmt | None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name == node.name]
    members = (part for part in node.body if not isinstance(part, ast.Pass))
    return next((part for part in members if lines and lines[0] <= (part.end_lineno or 0)), None)
