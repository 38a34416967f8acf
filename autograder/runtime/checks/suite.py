"""Collects check files with pytest once, then runs any check any number of times."""

import contextlib
import os
import sys
import unittest
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from _pytest.tmpdir import tmppath_result_key

from autograder.runtime.checks import fixtures, namespaces, state
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.checks.outcome import Outcome, judge
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.loading.printing import Printed
from autograder.runtime.model.status import Status

_UNUSED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler freeze_support junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests threadexception unraisableexception warnings"
)


class Suite:
    """The checks in `folders`, below `root`. Importing `module`'s name in them gives `module`."""

    def __init__(self, root: Path, folders: list[Path], module: ModuleType) -> None:
        self.items: dict[str, pytest.Function] = {}
        self.errors: list[tuple[Path, BaseException]] = []  # files that could not be collected
        self.captures_output = True
        self._root = root
        self._restorers: dict[str, list[Callable[[], object]]] = {}
        self._exit = contextlib.ExitStack()
        try:
            self._exit.enter_context(namespaces.import_scope(root, module))
            with (
                contextlib.redirect_stdout(Printed()),
                contextlib.redirect_stderr(Printed()),
                state.working_in(root),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("ignore")
                self._collect(folders)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._exit.close()

    def run(self, case: str, execution: Execution) -> Outcome:
        item = self.items.get(case)
        if item is None:
            reason = "".join(f" {path.name}: {error!r}" for path, error in self.errors[:1])
            return Outcome(
                Status.ERROR, 0, f"This check is missing, so it earns nothing. Please tell the staff.{reason}"
            )
        printed = Printed()
        with (
            contextlib.redirect_stdout(printed if self.captures_output else sys.stdout),
            state.working_in(self._root),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            self._reset(item, execution.seed)
            with execution.running():
                outcome = judge(item.function, execution, self._execute(item))
        outcome.printed = printed.getvalue()
        return outcome

    def _execute(self, item: pytest.Function) -> BaseException | None:
        """Set up, call and tear down, without pytest's reports, which cost more than most checks."""
        item._initrequest()
        item.stash = pytest.Stash()
        item.stash[tmppath_result_key] = {}
        first: BaseException | None = None
        for phase in ("setup", "call", "teardown"):
            try:
                if phase == "setup":
                    item.ihook.pytest_runtest_setup(item=item)
                elif phase == "teardown":
                    item.session._setupstate.teardown_exact(None)
                elif not first:
                    self._capture.activate_fixture()  # capsys, which pytest pauses between phases
                    _call(item)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                first = first or error
        return first

    def _reset(self, item: pytest.Function, seed: int) -> None:
        """Undo what earlier checks, of this submission or another, did to the state that this one can see."""
        fix_randomness(seed)
        for restore in (*self._restorers[""], *self._restorers[str(item.path)]):
            restore()
        if item.cls:
            vars(item).pop("_instance", None)
            item._obj = None

    def _collect(self, folders: list[Path]) -> None:
        arguments = [
            "-c",
            os.devnull,
            f"--rootdir={self._root}",
            f"--confcutdir={self._root}",
            "--import-mode=importlib",
        ]
        arguments += ["-s", "-qq", "--color=no", *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split())]
        with pytest.MonkeyPatch.context() as patch:
            for name, value in (("DISABLE_PLUGIN_AUTOLOAD", "1"), ("ADDOPTS", ""), ("PLUGINS", "")):
                patch.setenv(f"PYTEST_{name}", value)
            config = _prepareconfig([*arguments, "--noconftest"], [fixtures, self])
        self._exit.callback(config._ensure_unconfigure)
        config._do_configure()
        self._capture: Any = config.pluginmanager.get_plugin("capturemanager")
        session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        config.pluginmanager._noconftest = False
        modules: dict[int, ModuleType] = {}
        for folder in folders:
            namespaces.forget_namesakes(self._root, folder)
            sys.path.insert(0, str(folder))
            config.pluginmanager._confcutdir = folder
            fix_randomness(0)
            try:
                found = session.perform_collect([str(folder)])
            except (Exception, SystemExit, Unsupported) as error:
                plugin = getattr(error, "plugin", None)  # a conftest.py that pytest rejects
                self.errors.append((Path(getattr(plugin, "__file__", folder)), error))
                break
            for item in found:
                if isinstance(item, pytest.Function):
                    self._add(item)
            modules |= {id(module): module for module in namespaces.modules_below(self._root).values()}
        helpers = [module for module in modules.values() if module.__file__ not in self._restorers]
        self._restorers[""] = [restore for module in helpers for restore in state.snapshot(module)]

    def _add(self, item: pytest.Function) -> None:
        check = check_id(item, self._root)
        last = next(reversed(self.items), "")
        # Cases are numbered, because pytest's ids for them vary with its version and numpy's.
        number = int(last.rpartition("#")[2]) + 1 if last.startswith(f"{check}#") else 0
        self.items[f"{check}#{number}"] = item
        if str(item.path) not in self._restorers:
            self._restorers[str(item.path)] = list(state.snapshot(item.module))

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        self.errors.append((node.path, call.excinfo.value))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.errors.append((self._root / report.fspath, Unsupported("it skips itself. Remove the skip.")))


def check_id(item: pytest.Function, root: Path) -> str:
    name = f"{item.cls.__name__}.{item.originalname}" if item.cls else item.originalname
    return f"{item.path.relative_to(root).as_posix()}::{name}"


def _call(item: pytest.Function) -> None:
    if item.get_closest_marker("xfail"):
        pytest.xfail("it is marked as expected to fail")
    if not isinstance(item.instance, unittest.TestCase):
        item.runtest()
        return
    result = _FirstError()
    item.instance.run(result)
    if result.error:
        raise result.error


class _FirstError(unittest.TestResult):
    error: BaseException | None = None

    def addError(self, test: Any, err: Any) -> None:
        self.error = self.error or err[1]

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.error = self.error or unittest.SkipTest(reason)

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.addSkip(test, "it is marked as expected to fail")
