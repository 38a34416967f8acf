"""Plain `pytest` in a handout."""

import contextlib
import sys

import pytest

from autograder.checks import namespaces
from autograder.checks.attempt import Attempt
from autograder.checks.proxy.link import connect
from autograder.checks.proxy.recording import replayer
from autograder.checks.suite import check_id
from autograder.grading.bundle import Bundle
from autograder.grading.grader import blank_attempt
from autograder.grading.host import Host, transport_to
from autograder.grading.live import load_live
from autograder.grading.sandbox import Sandbox
from autograder.grading.submission import read_submission
from autograder.student.plain_pytest import PlainPytest


def plugin(config: pytest.Config) -> PlainPytest:
    bundle, cleanup = Bundle.open(config.rootpath), contextlib.ExitStack()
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
    cleanup.enter_context(namespaces.import_scope(bundle.root, bundle.stand_in()))
    sys.path.insert(0, str(bundle.root / "checks"))

    def new_attempt(item: pytest.Function, number: int) -> Attempt:
        name = check_id(item, bundle.root)
        case = f"{name}#{number}"
        attempt = blank_attempt(bundle, checks[name], case) if name in checks else Attempt(0, [bundle.root / "data"])
        return connect(attempt, transport_to(host), replayer(public.recordings.get(case, [])))

    return PlainPytest(host, new_attempt, cleanup)
