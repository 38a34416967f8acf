"""Runs the student's code, as it is or edited, always from the same start, and counts the steps that it takes."""

import contextlib
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType

import numpy as np

from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.edit import NUMPY, TORCH, Edit
from autograder.runtime.diagnosis.lab.state import kept_state
from autograder.runtime.diagnosis.lab.tracer import Observer, Tracer
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker.server import Server

# The price of each kind of work, in steps. One step is about what a line of numpy on small arrays takes.
_REQUEST_STEPS = 28
_COMPILE_STEPS = 40  # and one for each node
_BYTES_PER_STEP = 1000
_LARGE_BYTES = 100_000  # a line is dearer by one step for each such part of the largest request
_LARGE_ENTRIES = 2000  # or, in an edit, of the largest array that the failing run made
# A line of PyTorch or pandas is dearer than one of numpy, by the Python functions that it calls. They are paid for in
# batches, so that a stray finaliser does not change the price.
_CALLS_PER_LINE = 4
_BATCH_CALLS, _BATCH_STEPS = 100, 150


class _Server(Server):
    """Keeps the numbers of handles as they were recorded, when some requests are left out."""

    @property
    def handles(self) -> int:
        return len(self._objects)

    def skip_to(self, number: int) -> None:
        self._objects += [None] * (number - self.handles)


class Bench:
    def __init__(self, module: ModuleType, definitions: list[Definition]) -> None:
        self.steps = 0
        self.largest_array = 0  # in entries
        self.tracer = Tracer()
        self.state = kept_state(definitions)
        self._module = module
        self.server = _Server(module)
        self._installed: list[Definition] = []
        self._line_steps = 1
        self._counted = 0
        self._is_edited = False
        for definition in definitions:
            definition.function.__globals__.update({NUMPY: np, TORCH: sys.modules.get("torch")})

    def compile(self, edit: Edit) -> CodeType | None:
        self.steps += _COMPILE_STEPS + len(edit.definition.places)
        return edit.definition.edited(edit.changes)

    def install(self, codes: dict[Definition, CodeType]) -> None:
        """Run these in place of their definitions, and the others as they are."""
        for definition in self._installed:
            definition.function.__code__ = definition.code
        for definition, code in codes.items():
            definition.function.__code__ = code
        self._installed = list(codes)

    def start(
        self, most_lines: int, is_edited: bool, observer: Observer | None = None, keep_state: bool = False
    ) -> None:
        if not keep_state:
            self.restore_state()
        fix_randomness(0)
        self._is_edited = is_edited
        self.server, self._line_steps, self._counted = _Server(self._module), 1, 0
        self._line_steps += is_edited * self.largest_array // _LARGE_ENTRIES
        self.tracer.reset(most_lines, is_edited, observer)

    def restore_state(self) -> None:
        for kept in self.state:
            kept.restore()

    def serve(self, request: Frame, ask: Answer, next_handle: int = 0) -> Frame:
        self.server.skip_to(next_handle)
        self._line_steps = max(self._line_steps, 1 + len(request) // _LARGE_BYTES)

        def counted(callback: Frame) -> Frame:
            self.steps += _REQUEST_STEPS
            return ask(callback)

        with self.running():
            reply = self.server.exchange(request, counted)
        self.steps += (len(request) + len(reply)) // _BYTES_PER_STEP
        return reply

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        calls = self.tracer.library_calls
        try:
            with self.tracer.tracing():
                yield
        finally:
            lines, self._counted = self.tracer.lines - self._counted, self.tracer.lines
            self.steps += _REQUEST_STEPS + lines * self._line_steps
            # Not in the first runs, which may import what the library had put off.
            if self._is_edited:
                beyond = self.tracer.library_calls - calls - _CALLS_PER_LINE * lines
                self.steps += _BATCH_STEPS * max(0, beyond // _BATCH_CALLS)
