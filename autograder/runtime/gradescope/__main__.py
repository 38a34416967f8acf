"""Grades the submission on Gradescope. If this raises, run_autograder's report of our own failure stands."""

import json
import sys
from pathlib import Path
from typing import Any

from autograder.runtime import storage
from autograder.runtime.worker.launcher import Launcher, start_early

_BUNDLE = Path("bundle")


def run(root: Path, launcher: Launcher) -> None:
    from msgspec.structs import replace

    from autograder.runtime.gradescope.attempt_limit import Attempts
    from autograder.runtime.grading.grader import Grader, student_key
    from autograder.runtime.grading.lateness import due_on_gradescope, late_penalty, moment
    from autograder.runtime.grading.sandbox import Sandbox
    from autograder.runtime.model.bundle import Bundle
    from autograder.runtime.reports.results_json import results_json
    from autograder.runtime.submission.read import read_submission

    bundle, metadata_file = Bundle.open(_BUNDLE.resolve()), root / "submission_metadata.json"
    metadata = json.loads(metadata_file.read_bytes()) if metadata_file.exists() else {}
    rules, results_file = bundle.config.rules, root / "results/results.json"
    remembered: dict[str, Any] = {}  # for the student's next attempt, and for `grade-class`

    def report(results: dict[str, Any]) -> None:
        results["extra_data"] = results.get("extra_data", {}) | remembered
        storage.write(results_file, json.dumps(results, allow_nan=False))

    if rules.attempts_per_day and metadata:
        attempts = Attempts(metadata, rules.attempts_per_day)
        remembered["failed_attempts"] = attempts.failed
        if refusal := attempts.refusal():
            return report(refusal)
        report(json.loads(results_file.read_bytes()))  # so that the list outlives a failure of this run
    users = metadata.get("users") or []
    student = student_key([user.get("email") for user in users], [user["id"] for user in users if "id" in user])
    secrets = [root / "source", root / "results", metadata_file]
    with Grader(bundle) as grader, Sandbox(bundle, confined=True, secrets=secrets, launcher=launcher) as sandbox:
        submission = read_submission(root / "submission", bundle)
        result = grader.diagnose(grader.grade(submission, sandbox, student, pictures=True), submission, sandbox)
    remembered.update(student_key=student, submitted=metadata.get("created_at"))
    if rules.late_percent_per_day and metadata:
        if due := due_on_gradescope(metadata):
            remembered["due"] = due.isoformat()
        penalty = late_penalty(rules, result.full_marks, moment(metadata["created_at"]), due or rules.due)
        result = replace(result, adjustments=penalty)
    report(results_json(result))


def rehearse(launcher: Launcher) -> None:
    """Grade the reference and draw a picture, while the image is being built."""
    from autograder.runtime.checks.assertions.figures import render
    from autograder.runtime.gradescope import attempt_limit  # noqa: F401
    from autograder.runtime.grading.grader import Grader
    from autograder.runtime.grading.sandbox import Sandbox
    from autograder.runtime.model.bundle import Bundle
    from autograder.runtime.reports import (
        results_json,  # noqa: F401
        terminal,  # noqa: F401
    )
    from autograder.runtime.submission.read import Submission

    if sys.platform == "linux":
        import landlock  # noqa: F401
        import pyseccomp  # noqa: F401

    bundle = Bundle.open(_BUNDLE.resolve())
    with Grader(bundle) as grader, Sandbox(bundle, confined=False, launcher=launcher) as sandbox:
        result = grader.grade(Submission.of_source(bundle.private.reference, bundle), sandbox)
    render(lambda ax: ax.plot([0, 1]))
    terminal.show(result)
    sys.exit(not result.passed)


if __name__ == "__main__":
    with start_early() as early:
        if sys.argv[1] == "--rehearse":
            rehearse(early)
        else:
            run(Path(sys.argv[1]), early)
