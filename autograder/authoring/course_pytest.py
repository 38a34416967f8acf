"""Plain `pytest` on a course's check files: they run against the reference, where a debugger reaches."""

import contextlib
import runpy
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import pytest

from autograder.build.assemble import draft
from autograder.course.assignment import Assignment
from autograder.course.solution import Solution
from autograder.runtime.checks import namespaces
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.plugin import check_id
from autograder.runtime.checks.proxy.imports import proxy_module
from autograder.runtime.checks.proxy.link import connect
from autograder.runtime.checks.session import working_in
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.grader import blank_execution
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.grading.reference import Reference
from autograder.runtime.model.bundle import Check
from autograder.runtime.student.plain_pytest import PlainPytest


def _share_public_conftest(config: pytest.Config, assignment: Assignment) -> None:
    """As in grading, hidden checks with no conftest.py of their own get the public one."""
    public, hidden = (side / "checks/conftest.py" for side in (assignment.public, assignment.private))
    if public.is_file() and not hidden.is_file():
        module = ModuleType("public_conftest")
        vars(module).update(runpy.run_path(str(public)))
        config.pluginmanager.register(module)


def plugin(config: pytest.Config, folders: set[tuple[Path, str]]) -> PlainPytest:
    if len(folders) > 1:
        raise pytest.UsageError("Run one assignment's checks at a time.")
    assignment, cleanup = Assignment(*folders.pop()), contextlib.ExitStack()
    config.add_cleanup(cleanup.close)
    root = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    try:
        bundle = draft(Solution(assignment), root)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    config.option.importmode = "importlib"  # public and hidden files share their names
    cleanup.enter_context(namespaces.import_scope(root, proxy_module(bundle), bundle.public.provided))
    sys.path.insert(0, str(assignment.public / "checks"))
    _share_public_conftest(config, assignment)
    reference = Reference(bundle, assignment.private)
    host = LiveHost(ModuleType(bundle.config.module))

    def new_execution(item: pytest.Function, number: int) -> Execution:
        is_public = item.path.is_relative_to(assignment.public)
        name = check_id(item, assignment.public) if is_public else f"hidden/{check_id(item, assignment.private)}"
        execution = blank_execution(bundle, Check(name, "", "", 0, "", [], uses_operators=True), f"{name}#{number}")
        execution.cleanup.enter_context(working_in(root))
        host.module = reference.load()
        host.end_check()
        return connect(execution, transport_to(host), reference.transport())

    return PlainPytest(root, [assignment.public / "checks", assignment.private / "checks"], host, new_execution)
