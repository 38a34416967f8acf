"""Loads a submission one top-level statement at a time, so that a statement that fails spoils nothing else."""

import ast
import importlib.machinery
import io
import linecache
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from autograder.loading.environment import is_inside, student_builtins
from autograder.loading.mentions import mentions_of
from autograder.loading.plan import Plan
from autograder.loading.source import parse
from autograder.loading.steps import Step
from autograder.loading.swap import Swapper
from autograder.loading.tracebacks import STUDENT_MARK, describe
from autograder.protocol.messages import Cell, Loaded, Program
from autograder.text import decode

_MAX_NOTES = 20
_MAX_PLACES = 12


class Loader:
    """`announce` hears of each statement that might never return, before it runs."""

    def __init__(self, program: Program, root: str, announce: Callable[[str], object], interactive: bool = False):
        self._program, self._root, self._announce = program, root, announce
        self._builtins = student_builtins(program.libraries, root, interactive)
        self._swappers = [Swapper(swap) for swap in program.swaps]
        self._boilerplate = set(program.boilerplate)
        self._wanted = set(program.entry_points)  # grows with the names that code may want from helper modules
        self._notes: list[str] = []
        self._mentions: dict[str, set[str]] = {}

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
        self._run(module, self._program.cells, set(self._program.entry_points).union(*shared))
        for swapper in self._swappers:
            swapper.apply(module, add_missing=True)
            if swapper.error:
                self._notes.append(f"A definition could not be swapped in: {swapper.error!r}")
        self._announce = lambda place: None
        return module, Loaded(self._notes[:_MAX_NOTES], self._mentions)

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

    def _run(self, module: ModuleType, cells: list[Cell], wanted: set[str]) -> None:
        namespace = vars(module)
        namespace.update({"__builtins__": self._builtins, STUDENT_MARK: ""})
        for cell in cells:
            linecache.cache[cell.place] = (len(cell.text), None, io.StringIO(cell.text).readlines(), cell.place)
        statements = ((node, cell.place) for cell in cells for node in parse(cell, self._notes))
        plan = Plan(statements, wanted, self._program.entry_points)
        self._wanted.update(*(step.mentions for step in plan.steps))
        for name, names in mentions_of(plan.steps).items():
            self._mentions.setdefault(name, set()).update(names)
        defined: set[str] = set()
        functions: dict[str, tuple[object, str]] = {}  # each name's last function, and where it was next assigned
        for step in plan.steps:
            where = f"{step.place}, line {step.node.lineno}"
            if step.is_definition and not self._is_boilerplate(step, body=True):
                if repeated := step.binds & defined:
                    self._notes.append(f"{where}: {min(repeated)} is defined again here; the last definition counts.")
                defined |= step.binds
            elif step.is_definition and step.binds <= defined:
                continue  # an untouched copy of the stub's definition must not replace the finished one
            if where in self._program.abandoned:
                self._notes.append(f"{where}: skipped, because it {self._program.abandoned[where]}.")
                continue
            for name in step.binds:
                if callable(function := namespace.get(name, self._builtins.get(name))):
                    functions[name] = function, where
            self._execute(step, where, namespace)
            for swapper in self._swappers:
                swapper.apply(module)
        for name, (function, where) in functions.items():
            if not callable(namespace.get(name, function)) and self._is_called(name, plan):
                namespace[name] = function
                self._notes.append(f"{where}: this reuses the name {name} for a value; the function was used.")
        self._note_skipped([step for step in plan.skipped if not self._is_boilerplate(step)])

    def _execute(self, step: Step, where: str, namespace: dict[str, object]) -> None:
        node = step.node
        if not step.is_free or isinstance(node, ast.ClassDef) or getattr(node, "decorator_list", None):
            self._announce(where)
        try:
            exec(step.code, namespace)
        except BaseException as error:
            raised = describe(error)
            if not self._is_boilerplate(step):
                self._notes.append(f"{where}: skipped, because it raised {raised.types[0]}: {raised.message}")

    def _is_called(self, name: str, plan: Plan) -> bool:
        calls = (node for step in plan.steps if step.is_definition for node in step.nodes if isinstance(node, ast.Call))
        return name in self._program.entry_points or any(getattr(call.func, "id", "") == name for call in calls)

    def _is_boilerplate(self, step: Step, body: bool = False) -> bool:
        """Whether the statement's first line, or with `body` all of an unfinished definition, is the handout's."""
        node = step.guards[0] if step.guards else step.node
        last = (node.end_lineno or node.lineno) if body else node.lineno
        if body and "NotImplementedError" not in step.mentions:
            return False
        lines = linecache.getlines(step.place)[node.lineno - 1 : last]
        return all(line.strip() in self._boilerplate for line in lines if line.strip())

    def _note_skipped(self, steps: list[Step]) -> None:
        lines: dict[str, list[str]] = {}
        for step in steps[:_MAX_PLACES]:
            lines.setdefault(step.place, []).append(str(step.node.lineno))
        if lines:
            places = "; ".join(f"{place}, line {', '.join(numbers)}" for place, numbers in lines.items())
            more = f" and {len(steps) - _MAX_PLACES} more" if len(steps) > _MAX_PLACES else ""
            self._notes.append(f"Skipped top-level code that no graded definition needs: {places}{more}.")
