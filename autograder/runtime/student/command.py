"""check.py."""

import argparse
import sys
from pathlib import Path

from autograder.runtime.errors import UsageError
from autograder.runtime.worker.launcher import Launcher, start_early


def main(folder: str) -> None:
    parser = argparse.ArgumentParser(description="Run the public checks on your work.")
    parser.add_argument("questions", nargs="*", metavar="QUESTION", help="check only these")
    parser.add_argument("--pdb", action="store_true", help="open the debugger in your code at the first failure")
    options = parser.parse_args()
    try:
        with start_early() as launcher:
            sys.exit(not _check(Path(folder), options.questions, options.pdb, launcher))
    except ModuleNotFoundError as error:
        parser.exit(2, f"{error.name} is not installed. Run: python -m pip install -r requirements.txt\n")
    except UsageError as error:
        parser.exit(2, f"{error}\n")
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)


def _check(root: Path, questions: list[str], debug: bool, launcher: Launcher) -> bool:
    from autograder.runtime.grading.grader import Grader
    from autograder.runtime.grading.sandbox import Sandbox
    from autograder.runtime.model.bundle import Bundle
    from autograder.runtime.reports import terminal
    from autograder.runtime.student.questions import checks_of, grade_questions
    from autograder.runtime.submission.read import read_submission

    bundle = Bundle.open(root)
    checks, submission = checks_of(bundle, questions), read_submission(root, bundle)
    with Grader(bundle) as grader:
        if debug and not submission.problem:
            from autograder.runtime.student.debugger import debug_first_failure

            return debug_first_failure(grader, submission, checks)
        with Sandbox(bundle, confined=False, launcher=launcher) as sandbox:
            result = grade_questions(bundle, checks, lambda chosen: grader.grade(submission, sandbox, checks=chosen))
            result = grader.diagnose(result, submission, sandbox)
    terminal.show(result)
    return result.passed
