"""Grades the submission on Gradescope. If this raises, run_autograder's report of our own failure stands."""

import json
import sys
from pathlib import Path
from typing import Any

from autograder import storage
from autograder.worker.nursery import Nursery, start_early

_BUNDLE = Path("bundle")


def run(root: Path, nursery: Nursery) -> None:
    from msgspec.structs import replace

    from autograder.gradescope.attempt_limit import Attempts
    from autograder.grading.bundle import Bundle
    from autograder.grading.grader import Grader, student_key
    from autograder.grading.lateness import due_on_gradescope, late_penalty, moment
    from autograder.grading.sandbox import Sandbox
    from autograder.grading.submission import read_submission
    from autograder.reports.results_json import results_json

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
    with Grader(bundle) as grader, Sandbox(bundle, confined=True, secrets=secrets, nursery=nursery) as sandbox:
        result = grader.grade(read_submission(root / "submission", bundle), sandbox, student, pictures=True)
    remembered.update(student_key=student, submitted=metadata.get("created_at"))
    if rules.late_percent_per_day and metadata:
        if due := due_on_gradescope(metadata):
            remembered["due"] = due.isoformat()
        penalty = late_penalty(rules, result.max_score, moment(metadata["created_at"]), due or rules.due)
        result = replace(result, adjustments=penalty)
    report(results_json(result))


def rehearse(nursery: Nursery) -> None:
    """Grade the reference and draw a picture, while the image is being built."""
    from autograder.checks.assertions.figures import render
    from autograder.gradescope import attempt_limit  # noqa: F401
    from autograder.grading.bundle import Bundle
    from autograder.grading.grader import Grader
    from autograder.grading.sandbox import Sandbox
    from autograder.grading.submission import Submission
    from autograder.reports import results_json, terminal  # noqa: F401

    if sys.platform == "linux":
        import landlock  # noqa: F401
        import pyseccomp  # noqa: F401

    bundle = Bundle.open(_BUNDLE.resolve())
    with Grader(bundle) as grader, Sandbox(bundle, confined=False, nursery=nursery) as sandbox:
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
