"""Time-outs on a loaded machine. The submissions run with --trust, so that they can keep a log of their tries."""

import contextlib
import os
import sys

import pytest
from fairness.small_course import started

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


def test_an_honest_hang_is_waited_out_once(course):
    def is_tried_once():
        log = submit(course, "ada", "time.sleep(100)")
        return course.score("--trust") == 6 and log.read_text().split() == ["ada"]

    assert any(is_tried_once() for _ in range(3))  # the other tests may load the machine for a moment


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
