"""The author's solution, loaded in the grader's own process."""

import sys
from types import ModuleType

from autograder.runtime.checks.execution import Transport
from autograder.runtime.loading.environment import student_builtins
from autograder.runtime.loading.plan import Plan
from autograder.runtime.loading.source import parse
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Cell, Swap
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker.server import Server


class Reference:
    """With a `path`, a debugger can show its source, and `breakpoint()` works in it."""

    def __init__(self, bundle: Bundle, path: str = "") -> None:
        self._name = bundle.config.module
        cell = Cell(path or f"{self._name}.py", bundle.private.reference)
        self._file = str(bundle.root / f"{self._name}.py")  # beside data/
        self.steps = Plan(((node, cell.filename) for node in parse(cell, [])), bundle.graded_names).steps
        self._builtins = student_builtins(bundle.public.libraries, str(bundle.root), interactive=bool(path))

    def load(self, swap: Swap | None = None) -> ModuleType:
        """A fresh copy of the module. Raises what its top-level code or `swap` raises."""
        module = ModuleType(self._name)
        vars(module).update(__builtins__=self._builtins, __file__=self._file)
        outer = sys.modules.get(self._name)
        sys.modules[self._name] = module
        try:
            for step in self.steps:
                exec(step.code, vars(module))
            if swap:
                swapper = Swapper(swap)
                swapper.apply(module, add_missing=True)
                if swapper.error:
                    raise swapper.error
        finally:
            del sys.modules[self._name]
            if outer:
                sys.modules[self._name] = outer
        return module

    def transport(self, swap: Swap | None = None) -> Transport:
        """Reaches a copy of the module that is loaded on first use."""
        servers: list[Server] = []

        def exchange(request: Frame, answer: Answer, name: str) -> Frame:
            if not servers:
                servers.append(Server(self.load(swap)))
            return servers[0].exchange(request, answer)

        return exchange
