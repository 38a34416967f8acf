"""Gives checks their fixtures when pytest itself runs them."""

import contextlib
from collections.abc import Callable, Generator
from typing import Any

import pytest

from autograder.runtime.checks import state
from autograder.runtime.checks.execution import Execution, current
from autograder.runtime.checks.failure import StudentError
from autograder.runtime.checks.outcome import judge
from autograder.runtime.grading.host import Host
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.loading.environment import fix_randomness

Wrapper = Generator[None, Any, Any]


class PlainPytest:
    """`new_execution` is given a check and the number of its case."""

    def __init__(
        self, host: Host, new_execution: Callable[[pytest.Function, int], Execution], cleanup: contextlib.ExitStack
    ):
        self._host, self._new_execution, self._cleanup = host, new_execution, cleanup
        self._siblings: dict[Any, list[Any]] = {}
        self._restorers: dict[Any, list[Callable[[], object]]] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> Wrapper:
        if item.parent not in self._siblings:  # the command line may have selected only some of a check's cases
            self._siblings[item.parent] = list(item.parent.collect())  # type: ignore[union-attr]
        cases = [
            other.name
            for other in self._siblings[item.parent]
            if getattr(other, "originalname", "") == item.originalname
        ]
        execution = self._new_execution(item, cases.index(item.name))
        for restore in self._restorers.setdefault(item.module, list(state.snapshot(item.module))):
            restore()
        fix_randomness(execution.seed)
        try:
            with execution.running():
                return (yield)
        finally:
            self._host.end_check()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Wrapper:
        error = None
        try:
            yield
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as raised:
            error = raised
        outcome = judge(item.function, current(), error)
        if outcome.error and isinstance(self._host, LiveHost):  # whole tracebacks, for --pdb
            raise (isinstance(error, StudentError) and self._host.last_error) or outcome.error
        if outcome.error:
            lines = [outcome.message, *(f"  {line}" for line in outcome.frames)]
            advice = [f"Hint: {outcome.hint}"] * bool(outcome.hint) + ["python check.py may know the cause."]
            pytest.fail("\n".join(lines + advice), pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Function) -> Wrapper:
        try:
            return (yield)
        finally:
            item.session._setupstate.teardown_exact(None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Wrapper:
        report: pytest.TestReport = yield
        if report.skipped:
            report.outcome, report.longrepr = "failed", "This check was skipped, so it earns nothing."
            report.__dict__.pop("wasxfail", None)
        return report

    def pytest_unconfigure(self) -> None:
        self._cleanup.close()
