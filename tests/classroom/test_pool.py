"""One job's fate does not reach the others."""

import sys

from support import run

SCRIPT = """
import contextlib, os
from autograder.executors.local import run_jobs

def work(job, sandbox):
    return os._exit(1) if job == "die" else 1 / job

print(run_jobs(work, [1, "die", 2, 0, "die", "die", 4], lambda launcher: contextlib.nullcontext(), 2, "Working"))
"""


def test_a_job_that_raises_or_dies_fails_alone():
    died = "Crowded('The grading process died. The machine may be short of memory.')"
    raised = "JobFailed(\"ZeroDivisionError('division by zero')\")"
    assert run(sys.executable, "-c", SCRIPT).stdout == f"[1.0, {died}, 0.5, {raised}, {died}, {died}, 0.25]\n"
