"""Plain `pytest` in a handout."""

import contextlib
import sys

import pytest

from autograder.runtime.checks import namespaces
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.plugin import check_id
from autograder.runtime.checks.proxy.imports import proxy_module
from autograder.runtime.checks.proxy.link import connect
from autograder.runtime.checks.proxy.recording import replayer
from autograder.runtime.grading.grader import blank_execution
from autograder.runtime.grading.host import Host, transport_to
from autograder.runtime.grading.live_host import load_live
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.student.plain_pytest import PlainPytest
from autograder.runtime.submission.read import read_submission


def plugin(config: pytest.Config) -> PlainPytest:
    bundle, cleanup = Bundle.open(config.rootpath), contextlib.ExitStack()
    config.add_cleanup(cleanup.close)
    submission = read_submission(bundle.root, bundle)
    if submission.problem:
        pytest.exit(submission.problem, 1)
    host: Host
    if config.getoption("usepdb", False):
        host = load_live(submission, bundle)
    else:
        host = cleanup.enter_context(Sandbox(bundle, confined=False)).host(submission)
        cleanup.callback(host.close)
    public, checks = bundle.public, {check.id: check for check in bundle.checks}
    cleanup.enter_context(namespaces.import_scope(bundle.root, proxy_module(bundle), public.provided))
    sys.path.insert(0, str(bundle.root / "checks"))

    def new_execution(item: pytest.Function, number: int) -> Execution:
        name = check_id(item, bundle.root)
        case = f"{name}#{number}"
        execution = (
            blank_execution(bundle, checks[name], case) if name in checks else Execution(0, [bundle.root / "data"])
        )
        return connect(execution, transport_to(host), replayer(public.recordings.get(case, [])))

    return PlainPytest(bundle.root, bundle.check_folders, host, new_execution)
