"""Time-outs on a loaded machine. The submissions run with --trust, so that they can keep a log of their tries."""

import contextlib
import os
import sys
import time

import pytest
from fairness.small_course import started

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.our_faults import TooBusy
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.submission.read import read_submission

pytestmark = pytest.mark.skipif(not os.path.exists("/proc/self/schedstat"), reason="only Linux tells of waiting")


def submit(course, student, first_try):
    """Correct work that logs each run of the public check, and does `first_try` in the first. Returns the log."""
    log = course.root / "log"
    log.write_text("")
    source = f"""
        import os, signal, time
        def double(a):
            if a == 3:
                with open({str(log)!r}, "a") as log:
                    log.write("{student} ")
                if open({str(log)!r}).read().count("{student}") == 1:
                    {first_try}
            return 2 * a
        """
    course.write({f"class/{student}/hw.py": source})
    return log


@pytest.mark.parametrize("signal", ["SIGSTOP", "SIGKILL"])
def test_a_worker_that_was_stalled_or_killed_gets_another_try(course, signal):
    log = submit(course, "ada", f"os.kill(os.getpid(), signal.{signal})")
    assert course.score("--trust") == 10
    assert log.read_text().split() == ["ada", "ada"]


def test_in_a_class_the_second_try_waits_until_the_others_are_done(course):
    submit(course, "ada", "os.kill(os.getpid(), signal.SIGKILL)")
    for student in ("bob", "cy", "di"):
        log = submit(course, student, "time.sleep(0.2)")
    rows = course.grade_class("--trust", "--jobs", 2)
    assert [row["total"] for row in rows.values()] == ["10"] * 4
    assert log.read_text().split()[4:] == ["ada"]


@contextlib.contextmanager
def ready_to_grade(course):
    """Yields a sandbox, and a function that grades Ada's work in it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(course.cache.parent))
        bundle = built(Assignment(course.root, "hw"))
    with Grader(bundle) as grader, Sandbox(bundle, confined=False) as sandbox:
        yield sandbox, lambda: grader.grade(read_submission(course.root / "class/ada", bundle), sandbox)


def test_an_honest_hang_is_waited_out_once(course):
    log = submit(course, "ada", "time.sleep(100)")
    with ready_to_grade(course) as (_, grade):
        score = grade().score
    if score == 10 and os.getloadavg()[0] > len(os.sched_getaffinity(0)) - 1:
        pytest.skip("this machine is loaded, so a second try was due")
    assert score == 6 and log.read_text().split() == ["ada"]


def test_work_that_never_got_its_time_has_no_score(course):
    with ready_to_grade(course) as (sandbox, grade):
        sandbox.not_after = time.monotonic()
        with pytest.raises(TooBusy):
            grade()


@contextlib.contextmanager
def on_a_shared_processor(rivals):
    """The start of a command that runs Python on one processor, beside endless loops."""
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    with contextlib.ExitStack() as stack:
        for _ in range(rivals):
            stack.enter_context(started(*pinned, "sh", "-c", "while :; do :; done", start_new_session=True))
        yield [*pinned, sys.executable]


def test_a_time_out_beside_other_programs_is_tried_again(course):
    course.edit("assignments/hw/assignment.toml", "check_seconds = 1", "check_seconds = 0.4")
    assert course.score("--trust") == 10
    log = submit(course, "ada", "any(iter(int, 1))")
    with on_a_shared_processor(rivals=1) as python:
        done = course.run("grade", "hw", "class/ada", "--trust", within=python)
    assert "10 / 10" in done.stdout and log.read_text().split() == ["ada", "ada"]
