"""Runs one test cell, and judges it as Otter or nbgrader would."""

import contextlib
import inspect
import io
import numbers
import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions.patterns import MISSING_RETURN
from autograder.runtime.checks.cells import rewrite
from autograder.runtime.checks.cells.model import CellTest
from autograder.runtime.checks.cells.namespace import Namespace
from autograder.runtime.checks.cells.one_process import SharingLink
from autograder.runtime.checks.execution import current
from autograder.runtime.checks.failure import LAST_RESULT, Failure, StudentError
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.link import call_in_worker
from autograder.runtime.text import points, printable

# numpy 2 writes np.True_ and np.float64(0.5) for what numpy 1, and Python's own numbers, write as True and 0.5.
_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:float\d+|u?int\d+|str_)\(([^()]*)\))")
_LONGEST_VALUE = 300  # characters


def run_cells(student: Handle, *tests: CellTest) -> None:
    """The body of a check that is made from test cells."""
    __tracebackhide__ = True
    is_seeded = any("seed(" in source for test in tests for source in (test.source, *test.set_up))
    link = SharingLink(student, {name for test in tests for name in test.shared}, is_seeded)
    current().student = link.module
    for test in tests:
        with _in_folder(test.folder):
            _CellRun(test, link.module).run()


class _CellRun:
    def __init__(self, test: CellTest, student: Handle) -> None:
        self._test = test
        self._namespace = Namespace(student, test.names, test.shared, test.assigns_shared)
        self._assertion = ""
        self._values: dict[str, Any] = {}  # of the operands of the latest assertion or expression, by their source
        self._last_value: Any = None
        self._namespace.library |= {
            rewrite.NOTE: self._note,
            rewrite.FORGET: self._forget,
            rewrite.SHOW: self._show,
            rewrite.TYPE: _type,
            rewrite.SAME: _same,
        }

    def run(self) -> None:
        test, output = self._test, io.StringIO()
        cell = rewrite.compiled(test.source, shows_all=test.expected_output is not None)
        with self._namespace.as_main():
            self._set_up()
            try:
                with contextlib.redirect_stdout(sys.stdout if test.expected_output is None else output):
                    exec(cell.code, self._namespace)
                    if test.calls_function:
                        self._call(self._namespace[cell.function])
            except Exception as error:
                is_about_student = isinstance(error, AssertionError) or current().requests
                if isinstance(error, (Failure, StudentError)) or not is_about_student:
                    raise
                raise self._failure(self._explain(error)) from None
        if test.expected_output is not None:
            self._compare_output(cell.last_line, output.getvalue(), test.expected_output)
        elif test.points_of_value:
            self._score_value()

    def _set_up(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            for source in self._test.set_up:
                if source.endswith("import *"):  # these names must not hide the student's
                    exec(source, self._namespace.library)
                    continue
                try:
                    exec(rewrite.compiled(f"{source}\npass").code, self._namespace)
                except Exception as error:  # an earlier test's failure, which matters only if this one misses a name
                    self._namespace.set_up_error = self._namespace.set_up_error or error
        self._forget("")

    def _call(self, function: Any) -> None:
        """As Otter does, pass the student's value of each parameter's name."""
        arguments: dict[str, Any] = {"env": self._namespace}
        parameters = inspect.signature(function).parameters
        for name in parameters.keys() - {"env"}:
            arguments[name] = self._namespace[name] if name in self._test.names else self._namespace.get(name)
        function(**{name: arguments[name] for name in parameters})

    def _note(self, source: str, value: Any) -> Any:
        self._values[source] = value
        return value

    def _forget(self, assertion: str) -> None:
        self._assertion, self._values = assertion, {}

    def _show(self, value: Any) -> None:
        self._last_value = value
        if value is not None and self._test.expected_output is not None:
            print(repr(value))

    def _explain(self, error: Exception) -> str:
        message = str(error)
        if message.startswith(rewrite.BY_ASSERT):
            lines = [message.removeprefix(rewrite.BY_ASSERT), f"This fails: {self._assertion}"]
            return "\n".join(filter(None, [*lines, *self._described_values()]))
        # The latest assertion may have passed, so its values say nothing here.
        lines = [f"{self._failing_line(error)} fails.", message.strip()]
        if not isinstance(error, AssertionError):
            lines = [f"{self._failing_line(error)} raised {type(error).__name__}: {message}"]
        read = {name: value for name, value in self._namespace.fetched.items() if not callable(value)}
        call = current().last_call
        self._values = read | ({f"what {call.name} returned": call.result} if call.name and not call.is_read else {})
        return "\n".join(filter(None, [*lines, *self._described_values()]))

    def _failing_line(self, error: Exception) -> str:
        filename = rewrite.filename_of(self._test.source)
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == filename]
        source = self._test.source.split("\n")
        return f"`{source[lines[-1] - 1].strip()}`" if lines else "The test"

    def _described_values(self) -> Iterator[str]:
        for source, value in self._values.items():
            if not source:
                continue
            if value is Ellipsis:
                yield f"  {source} is still ..., so it is not written yet"
            elif isinstance(value, Handle):
                yield from [] if callable(value) else [f"  {source} is an object of type {value._type_name}"]
            elif not callable(value) and not inspect.ismodule(value):
                with np.printoptions(threshold=20, precision=6):
                    shown = _plain(printable(repr(value), _LONGEST_VALUE))
                yield f"  {source} is {shown}"

    def _compare_output(self, last_line: str, output: str, expected: str) -> None:
        output, expected = _plain(output).rstrip("\n"), _plain(expected).rstrip("\n")
        if output == expected:
            return
        message = f"{last_line} should show {_quoted(expected)}, but shows {_quoted(output)}."
        if expected in output:
            message += " Whatever is printed counts too, as does a value that any line of the test gives."
        values = [line for line in self._described_values() if not line.startswith(f"  {last_line} is")]
        raise self._failure("\n".join([message, *values]))

    def _score_value(self) -> None:
        value, worth = self._last_value, self._test.points_of_value
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and not float(value) >= worth:
            earned = float(value) if float(value) > 0 else 0.0
            message = f"The test awarded {points(earned)} of its {points(worth)} points."
            raise Failure(message, got=earned, credit=earned / worth)

    def _failure(self, message: str) -> Failure:
        call = current().last_call
        is_unreturned = call.arguments and call.result is None and re.search("None|nothing", message)
        hint = self._test.failure_message or (MISSING_RETURN if is_unreturned else "")
        return Failure(printable(message, 1200), got=LAST_RESULT, hint=hint, expected=self._expected_result())

    def _expected_result(self) -> Any:
        """What the student's last call should have returned, where the test says. Diagnosis aims for it."""
        result, values = current().last_call.result, list(self._values.values())
        others = [value for value in values if value is not result]
        is_comparison = re.search(r"==|close\(|equal\(", self._assertion or self._test.source)
        return others[0] if is_comparison and len(values) == 2 and len(others) == 1 else None


def _plain(text: str) -> str:
    return _NUMPY_SCALAR.sub(lambda found: found[1] or found[2], text)


def _quoted(output: str) -> str:
    text = printable(output, _LONGEST_VALUE)
    return "nothing" if not text else f"\n{text}\n" if "\n" in text else text


def _type(value: Any) -> Any:
    return call_in_worker(type, value) if isinstance(value, Handle) else type(value)


def _same(a: Any, b: Any, wants_equal: bool) -> Any:
    """`==` or `!=`, where a side may be a class of the student's. Each has one handle."""
    if any(isinstance(side, Handle) and callable(side) for side in (a, b)):
        return (a is b) == wants_equal
    return a == b if wants_equal else a != b


@contextlib.contextmanager
def _in_folder(folder: str) -> Iterator[None]:
    """Where the files are that only hidden tests may read or import."""
    if not folder:
        yield
        return
    outer = os.getcwd()
    os.chdir(folder)
    sys.path.insert(0, os.getcwd())
    try:
        yield
    finally:
        del sys.path[0]
        os.chdir(outer)
