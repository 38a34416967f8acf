"""check.py --pdb."""

import pdb

from autograder.runtime.checks.failure import StudentError
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.live_host import load_live
from autograder.runtime.model.bundle import Check
from autograder.runtime.submission.read import Submission


def debug_first_failure(grader: Grader, submission: Submission, checks: list[Check]) -> bool:
    """Run the checks in this process, where `breakpoint()` works. Returns whether all of them passed."""
    grader.suite.captures_output = grader.suite.forks = False
    host = load_live(submission, grader.bundle)
    for check, _, outcome, execution in grader.run_alone(checks, host):
        if outcome.passed:
            continue
        print(f"{check.title} ({check.question})\n  {outcome.message}\n")
        call = execution.last_call
        if isinstance(outcome.error, StudentError) and host.last_error:
            print("You are where the exception was raised. p NAME prints a value, and q quits.")
            pdb.post_mortem(host.last_error.__traceback__)
        elif callable(function := getattr(host.module, call.name, None)) and not isinstance(function, type):
            print(f"Calling {call.name} again as the check did. n runs a line, p NAME prints a value, and q quits.")
            pdb.runcall(function, *call.arguments, **call.keywords)
        else:
            print(f"Put breakpoint() in {call.name or 'your code'} and run this again to step through it.")
        return False
    print("All of these checks pass, so there is nothing to debug.")
    return True
