"""The author's solution, loaded in the grader's own process."""

import contextlib
import importlib.util
import math
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from autograder.runtime.checks.execution import Transport, current_or_blank
from autograder.runtime.loading.dependencies import Dependencies
from autograder.runtime.loading.environment import student_builtins
from autograder.runtime.loading.imports import Libraries
from autograder.runtime.loading.loader import gathered
from autograder.runtime.loading.parsing import statements_of
from autograder.runtime.loading.plotting import Plotter
from autograder.runtime.loading.script import SCRIPT, Script
from autograder.runtime.loading.statements import IMPORTS, Runs, Statement
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.layout import import_name
from autograder.runtime.model.outline import line_of_stop
from autograder.runtime.model.source import Cell, Swap
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.torch_modes import CalleeModes
from autograder.runtime.worker.server import Server


class Reference:
    """With the `folder` that holds its files, a debugger can show their source, and `breakpoint()` works in them."""

    def __init__(self, bundle: Bundle, folder: Path | None = None) -> None:
        self.bundle, self.interactive = bundle, bool(folder)
        self.all_statements: dict[str, list[Statement]] = {}  # by file, with those under a main guard
        self._statements: dict[str, list[Statement]] = {}  # those that an import runs
        for file, text in bundle.private.reference.items():
            parsed = self.all_statements[file] = statements_of([Cell(str(folder / file) if folder else file, text)], [])
            self._statements[file] = [s for s in parsed if s.runs in (Runs.ALWAYS, Runs.WHEN_IMPORTED)]
        self._is_run: dict[Statement, bool] = {}

    @property
    def statements(self) -> list[Statement]:
        return [statement for file in self._statements.values() for statement in file]

    def load(self, swap: Swap | None = None, stop: int | None = None) -> ModuleType:
        """A fresh copy of what checks know as `reference`. Raises what its top-level code or `swap` raises."""
        return _Copy(self, swap, stop).load()

    def transport(self, swap: Swap | None = None) -> Transport:
        """Reaches a copy that is loaded on first use."""
        servers: list[Server] = []

        def exchange(request: Frame, answer: Answer, name: str) -> Frame:
            if not servers:
                with (
                    CalleeModes().applied()
                ):  # so that its top-level code does not draw from, or seed, the check's torch
                    servers.append(Server(self.load(swap, current_or_blank().stop)))
            return servers[0].exchange(request, answer)

        return exchange

    def code_of(self, file: str, names: dict[str, Any], stop: int | None) -> Iterator[CodeType]:
        """What to run in `names`. A copy is loaded for each check, so a demo that cannot matter does not even start."""
        end = math.inf if stop is None else line_of_stop(self.bundle.private.reference[file], stop)
        for statement in (statement for statement in self._statements[file] if statement.node.lineno < end):
            if statement not in self._is_run:
                is_cheap = statement.is_instant or statement.is_definition or isinstance(statement.node, IMPORTS)
                self._is_run[statement] = is_cheap or self._dependencies.might_matter(statement, names)
            if self._is_run[statement]:
                yield statement.code

    @cached_property
    def _dependencies(self) -> Dependencies:
        graded = {self.bundle.public.layout.top_level_name(name) for name in self.bundle.graded_names}
        return Dependencies(list(self._statements.values()), graded, is_ours=lambda statement: False)


class _Copy:
    """Its modules import each other. `sys.modules` has those names already, for checks to reach the student's."""

    def __init__(self, reference: Reference, swap: Swap | None, stop: int | None) -> None:
        bundle, self._stop = reference.bundle, stop
        self._reference, self._swap, self._root, self._layout = reference, swap, bundle.root, bundle.public.layout
        self._files = {import_name(file): file for file in bundle.private.reference}
        self._modules: dict[str, ModuleType] = {}
        self._libraries = Libraries(bundle.public.libraries, str(bundle.root), Plotter(), reference.interactive)
        self._builtins = student_builtins(self._import, reference.interactive)

    def load(self) -> ModuleType:
        return gathered({path: self._module(import_name(file)) for path, file in self._layout.files.items()})

    def _import(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        full = importlib.util.resolve_name("." * level + name, scope["__package__"]) if level else name
        if full not in self._files:
            return self._libraries(full, scope, local, fromlist)
        module = self._module(full)
        for inner in (f"{full}.{part}" for part in fromlist or ()):
            if inner in self._files:
                self._module(inner)
        return module if fromlist else self._module(full.partition(".")[0])

    def _module(self, name: str) -> ModuleType:
        package, _, last = name.rpartition(".")
        parent = self._module(package) if package else None
        if name not in self._modules:
            file = self._files[name]
            module = self._modules[name] = ModuleType(name)
            module.__package__ = name if file.endswith("/__init__.py") else package
            vars(module).update(__builtins__=self._builtins, __file__=str(self._root / file))  # beside data/
            if parent:
                setattr(parent, last, module)
            with self._loading(module):
                self._fill(module, file)
        return self._modules[name]

    def _fill(self, module: ModuleType, file: str) -> None:
        swapper = Swapper(self._swap) if self._swap and self._layout.module_in(file) == self._swap.module else None
        swaps = [swapper.swap] if swapper else []
        vars(module)[SCRIPT] = Script(self._reference.all_statements[file], swaps, lambda: self._program_folder.name)
        for code in self._reference.code_of(file, vars(module), self._stop):
            exec(code, vars(module))
            if swapper and self._stop is not None:  # a notebook's answers are often worked out by its functions
                swapper.apply(module)
        if swapper:
            swapper.home = module
            swapper.complete(module)
            if swapper.error:
                raise swapper.error

    @cached_property
    def _program_folder(self) -> "tempfile.TemporaryDirectory[str]":
        """Like a submission's, for running as a program. It lasts as long as this copy does."""
        folder = tempfile.TemporaryDirectory(prefix="autograder-program-")
        for name, content in self._reference.bundle.provided_files.items():
            Path(folder.name, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder.name, name).write_bytes(content)
        return folder

    @contextlib.contextmanager
    def _loading(self, module: ModuleType) -> Iterator[None]:
        """Top-level code reads data/ by a relative path, and `dataclass` looks its module up by name."""
        folder, outer = os.getcwd(), sys.modules.get(module.__name__)
        os.chdir(self._root)
        sys.modules[module.__name__] = module
        try:
            yield
        finally:
            os.chdir(folder)
            del sys.modules[module.__name__]
            if outer:
                sys.modules[module.__name__] = outer
