"""Collects check files with pytest once, then runs any check any number of times."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pytest

from autograder.runtime.checks import namespaces
from autograder.runtime.checks.execution import Execution, Transport
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.checks.outcome import Outcome, judge
from autograder.runtime.checks.plugin import ChecksPlugin, check_id
from autograder.runtime.checks.session import open_session, working_in
from autograder.runtime.errors import GraderFault
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.loading.printing import Printed
from autograder.runtime.model.status import Status

T = TypeVar("T")


class Suite:
    """The checks in `folders`, below `root`. They can import the `provided` files, and `module` by its name."""

    def __init__(self, root: Path, folders: list[Path], module: ModuleType, provided: list[str]) -> None:
        self.items: dict[str, pytest.Function] = {}
        self.errors: list[tuple[Path, BaseException]] = []  # files that could not be collected
        self.captures_output = True
        self.forks = hasattr(os, "fork")  # without, check files are imported again after a case that may keep state
        self._root = self._working_folder = root
        self._plugin = ChecksPlugin(root, folders)
        self._exit = contextlib.ExitStack()
        try:
            self._exit.enter_context(namespaces.import_scope(root, module, provided))
            with self._surroundings(), contextlib.redirect_stderr(Printed()):
                session = self._exit.enter_context(open_session(root, self._plugin))
                session.config.pluginmanager.register(self)
                self._terminal: Any = session.config.pluginmanager.get_plugin("terminalreporter")
                self._collect(session, folders)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._exit.close()

    def run(self, case: str, execution: Execution) -> Outcome:
        """Run one case in this process."""
        item = self.items.get(case)
        if item is None:
            reason = "".join(f" {path.name}: {error!r}" for path, error in self.errors[:1])
            return Outcome(
                Status.ERROR, 0, f"This check is missing, so it earns nothing. Please tell the staff.{reason}"
            )
        error: BaseException | None
        with self._surroundings() as printed:
            try:
                item = self._plugin.run(item, execution)
                error = self._plugin.first_error
            except pytest.exit.Exception as stop:
                error = stop
            self._terminal.stats.clear()  # or it would keep the reports of a whole class
            if isinstance(error, GraderFault):
                raise error
            outcome = judge(item.function, execution, error)
        outcome.printed = printed.getvalue()
        return outcome

    def isolated(self, execution: Execution, work: Callable[[Transport], T], transport: Transport) -> T:
        """`work(transport)`, which runs `execution`, done so that no later case can tell."""
        if not execution.may_keep_state or not self.forks:
            return work(transport)
        from autograder.runtime.checks.isolation import run_in_fork

        def work_in(folder: Path, transport: Transport) -> T:
            self._working_folder = folder
            return work(transport)

        with self._surroundings(), execution.running():  # the host, which stays here, finds them as it always does
            fix_randomness(execution.seed)
            return run_in_fork(work_in, transport, self._root)

    @contextlib.contextmanager
    def _surroundings(self) -> Iterator[Printed]:
        printed = Printed()
        with (
            contextlib.redirect_stdout(printed if self.captures_output else sys.stdout),
            working_in(self._working_folder),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            yield printed

    def _collect(self, session: pytest.Session, folders: list[Path]) -> None:
        for folder in folders:
            self._plugin.modules.enter_folder_of(folder)  # before its conftest.py is imported
            fix_randomness(0)
            try:
                found = session.perform_collect([str(folder)])
            except (Exception, SystemExit, Unsupported) as error:
                plugin = getattr(error, "plugin", None)  # a conftest.py that pytest rejects
                self.errors.append((Path(getattr(plugin, "__file__", folder)), error))
                return
            for item in found:
                if isinstance(item, pytest.Function):
                    self._add(item)

    def _add(self, item: pytest.Function) -> None:
        check = check_id(item, self._root)
        last = next(reversed(self.items), "")
        # Cases are numbered, because pytest's ids for them vary with its version and numpy's.
        number = int(last.rpartition("#")[2]) + 1 if last.startswith(f"{check}#") else 0
        self.items[f"{check}#{number}"] = item

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.errors.append((node.path, call.excinfo.value))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.errors.append((self._root / report.fspath, Unsupported("it skips itself. Remove the skip.")))
