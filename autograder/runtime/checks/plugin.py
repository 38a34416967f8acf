"""The pytest plugin that runs checks: for the grader, and for plain `pytest` in a handout or a course.

It keeps to pytest's documented hooks, because a handout that has been posted must work with any later pytest.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from autograder.runtime.checks import fixtures
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.namespaces import CheckModules
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.model.bundle import Copied

NAME = "autograder-checks"
_IS_PLAIN = pytest.StashKey[bool]()


class ChecksPlugin:
    """`folders` hold check files, and `root` the files that are provided to students."""

    def __init__(self, root: Path, folders: list[Path]) -> None:
        self.modules = CheckModules(root, folders)
        self.first_error: BaseException | None = None  # of the case that ran last
        self._recollected: dict[Path, dict[str, pytest.Function]] = {}  # by file, then by node id

    def register(self, manager: pytest.PytestPluginManager) -> None:
        manager.register(fixtures)
        manager.register(self, NAME)

    def run(self, item: pytest.Function, execution: Execution) -> pytest.Function:
        """Set up, call and tear down one case. Returns the item that ran: `item`, or an untouched copy."""
        item = self._untouched(item)
        self.first_error = None
        fix_randomness(execution.seed)
        try:
            with execution.running():
                if execution.copied:
                    self._lend_copies(execution.copied, item, execution.cleanup)
                if self.may_call_directly(item):
                    self._call_directly(item)
                else:  # with no next item, fixtures of every scope are torn down
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
                for assertion in execution.final_assertions:
                    if not self.first_error:
                        self._attempt(assertion)
        finally:
            execution.final_assertions.clear()
            if execution.may_keep_state:
                self.modules.mark_touched()
        return item

    def _lend_copies(self, copied: Copied, item: pytest.Function, cleanup: ExitStack) -> None:
        """Keep the originals out of the case's reach until `cleanup` closes."""
        places = [(vars(self.modules.from_file(file)), name) for file, name in copied.variables]
        places += [(_parameters(item), name) for name in copied.parameters]
        # In one pickle, so that names which share a value still do.
        copies = pickle.loads(pickle.dumps([namespace[name] for namespace, name in places]))
        patch = cleanup.enter_context(pytest.MonkeyPatch.context())
        for (namespace, name), copy in zip(places, copies):
            patch.setitem(namespace, name, copy)

    def may_call_directly(self, item: pytest.Function) -> bool:
        """Whether pytest would do nothing but call it. Going through pytest takes longer than most checks do."""
        if _IS_PLAIN not in item.stash:
            item.stash[_IS_PLAIN] = _is_plain(item)
        return item.stash[_IS_PLAIN]

    def _call_directly(self, item: pytest.Function) -> None:
        given = _parameters(item)
        ours = {name: fixtures.MAKERS[name]() for name in item.fixturenames if name not in given}
        self._attempt(item.function, **given, **ours)

    def _attempt(self, function: Callable[..., object], /, **arguments: Any) -> None:
        try:
            function(**arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.first_error = error

    def _untouched(self, item: pytest.Function) -> pytest.Function:
        if self.modules.import_again_if_touched(item.path):
            file = item.getparent(pytest.Module)
            assert file
            self._recollected[item.path] = {case.nodeid: case for case in functions_in(file)}
        return self._recollected.get(item.path, {}).get(item.nodeid, item)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            self.modules.enter_folder_of(collector.path)
            fix_randomness(0)  # for what a file draws while it is imported

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.modules.note_imports(item.path for item in items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if item.get_closest_marker("xfail"):
            pytest.xfail("it is marked as expected to fail")

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> pytest.TestReport | None:
        if call.excinfo and not self.first_error:
            self.first_error = call.excinfo.value
        sys.last_value = sys.last_traceback = None  # pytest keeps a failure's frames there, and all that they hold
        return self.report(item, call)

    def report(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> pytest.TestReport | None:
        """A bare report, since pytest's own costs more than most checks. None would leave it to pytest."""
        assert call.when != "collect"
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", "", call.when)


def _is_plain(item: pytest.Function) -> bool:
    """A function that asks only for its parameters and our fixtures, where no conftest.py could change either."""
    folders = [folder for folder in item.path.parents if item.config.rootpath in folder.parents]
    if item.cls or any((folder / "conftest.py").exists() for folder in folders):
        return False
    if any(mark.name != "parametrize" or mark.kwargs.get("indirect") for mark in item.iter_markers()):
        return False
    known = fixtures.MAKERS.keys() | _parameters(item).keys()
    return all(name in known and name not in vars(item.module) for name in item.fixturenames)


def _parameters(item: pytest.Function) -> dict[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def functions_in(collector: pytest.Collector) -> Iterator[pytest.Function]:
    """Collect all the cases of a file or a class anew."""
    for node in collector.collect():
        if isinstance(node, pytest.Function):
            yield node
        elif isinstance(node, pytest.Collector):
            yield from functions_in(node)


def check_id(item: pytest.Function, root: Path) -> str:
    name = f"{item.cls.__name__}.{item.originalname}" if item.cls else item.originalname
    return f"{item.path.relative_to(root).as_posix()}::{name}"
