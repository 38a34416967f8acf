"""The plugin, where a person has started pytest and reads pytest's own report."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from autograder.runtime.checks.execution import Execution, current
from autograder.runtime.checks.failure import StudentError
from autograder.runtime.checks.outcome import judge
from autograder.runtime.checks.plugin import ChecksPlugin, functions_in
from autograder.runtime.grading.host import Host
from autograder.runtime.grading.live_host import LiveHost

Wrapper = Generator[None, Any, Any]


class PlainPytest(ChecksPlugin):
    """`new_execution` is given a check and the number of its case."""

    def __init__(
        self,
        root: Path,
        folders: list[Path],
        host: Host,
        new_execution: Callable[[pytest.Function, int], Execution],
    ) -> None:
        super().__init__(root, folders)
        self._host, self._new_execution = host, new_execution
        self._siblings: dict[Any, list[pytest.Function]] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or session.config.getoption("collectonly"):
            return None  # there is nothing to run, and pytest says why
        for item in session.items:
            if not isinstance(item, pytest.Function):
                continue
            try:
                self.run(item, self._new_execution(item, self._case_number(item)))
            finally:
                self._host.end_check()
            if session.shouldfail or session.shouldstop:  # as with -x
                break
        return True

    def _case_number(self, item: pytest.Function) -> int:
        """Among all of its check's cases, of which the command line may have selected only some."""
        assert isinstance(item.parent, pytest.Collector)
        if item.parent not in self._siblings:
            self._siblings[item.parent] = list(functions_in(item.parent))
        cases = [other for other in self._siblings[item.parent] if other.originalname == item.originalname]
        return [case.name for case in cases].index(item.name)

    def may_call_directly(self, item: pytest.Function) -> bool:
        return False

    def report(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        return None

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

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_fail_what_is_skipped(self) -> Wrapper:
        report: pytest.TestReport = yield
        if report.skipped:
            report.outcome, report.longrepr = "failed", "This check was skipped, so it earns nothing."
            vars(report).pop("wasxfail", None)
        return report
