"""Grades the submission on Gradescope. If this raises, run_autograder's report of our own failure stands."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from autograder.runtime import storage
from autograder.runtime.errors import GraderFault, Unconfinable
from autograder.runtime.worker.launcher import Launcher, start_early

Json = dict[str, Any]
_SECONDS_TO_WAIT = 35  # for a busy machine. It leaves time to report before run_autograder's own deadline
_TOO_BUSY = (
    "The grading machine was too busy to give your code its time, so this score may be too low. This is not your "
    "fault, and this attempt does not count: submit again, or ask the course staff to regrade it."
)


class Report:
    """results.json, which holds run_autograder's report of a failure until something replaces that."""

    def __init__(self, root: Path) -> None:
        self._file = root / "results/results.json"
        self.remembered: Json = {}  # for the student's next attempt, and for `grade-class`

    def read(self) -> Json:
        results: Json = json.loads(self._file.read_bytes())
        return results

    def write(self, results: Json) -> None:
        results["extra_data"] = results.get("extra_data", {}) | self.remembered
        storage.write(self._file, json.dumps(results, allow_nan=False))

    def write_provisional(self, results: Json) -> None:
        """Results that a busy machine cut short. The previous score stands if it is higher."""
        self.remembered["autograder_error"] = True
        score = max(results["score"], self.read()["score"])
        self.write(results | {"score": score, "output": f"{_TOO_BUSY}\n\n{results['output']}"})


def run(root: Path, report: Report, launcher: Launcher) -> None:
    started = time.monotonic()
    from autograder.runtime.gradescope.attempt_limit import Attempts

    metadata_file = root / "submission_metadata.json"
    metadata = json.loads(metadata_file.read_bytes()) if metadata_file.exists() else {}
    attempts = Attempts(metadata) if metadata.get("previous_submissions") else None
    report.remembered["failed_attempts"] = attempts.failed if attempts else []
    # First of all, so that the list and the previous score outlive whatever fails below.
    report.write(attempts.after_failure(report.read()) if attempts else report.read())

    from msgspec.structs import replace

    from autograder.runtime.grading.grader import Grader, student_key
    from autograder.runtime.grading.lateness import due_on_gradescope, late_penalty, moment
    from autograder.runtime.grading.our_faults import TooBusy
    from autograder.runtime.grading.sandbox import Sandbox
    from autograder.runtime.model.bundle import Bundle
    from autograder.runtime.model.manifest import Manifest
    from autograder.runtime.reports.results_json import results_json
    from autograder.runtime.submission.read import read_submission

    Manifest(root / "source/bundle").verify()
    bundle = Bundle.open(root / "source/bundle")
    rules = bundle.config.rules
    if attempts and rules.attempts_per_day and (refusal := attempts.refusal(rules.attempts_per_day)):
        return report.write(refusal)
    users = metadata.get("users") or []
    student = student_key([user.get("email") for user in users], [user["id"] for user in users if "id" in user])
    secrets = [root / "source", root / "results", metadata_file]
    with Grader(bundle) as grader, Sandbox(bundle, confined=True, secrets=secrets, launcher=launcher) as sandbox:
        sandbox.not_after = started + bundle.config.limits.submission_seconds + _SECONDS_TO_WAIT
        submission = read_submission(root / "submission", bundle)
        try:
            result, was_too_busy = grader.grade(submission, sandbox, student, pictures=True), False
        except TooBusy as busy:  # Gradescope has to show some number
            result, was_too_busy = busy.result, True
        report.remembered.update(student_key=student, submitted=metadata.get("created_at"))
        if rules.late_percent_per_day and metadata:
            if due := due_on_gradescope(metadata):
                report.remembered["due"] = due.isoformat()
            penalty = late_penalty(rules, result.full_marks, moment(metadata["created_at"]), due or rules.due)
            result = replace(result, adjustments=penalty)
        if was_too_busy:
            return report.write_provisional(results_json(result))
        report.write(results_json(result))  # first, so that the scores outlive a diagnosis that fails or overruns
        if not result.passed:
            report.write(results_json(grader.diagnose(result, submission, sandbox)))


def main(root: Path) -> None:
    report = Report(root)
    try:
        with start_early() as launcher:
            run(root, report, launcher)
    except (GraderFault, Unconfinable, OSError) as fault:
        print(f"Not graded: {fault}", file=sys.stderr)  # only staff see this, and it may name hidden files
        report.remembered["reason"] = str(fault)
        report.write(report.read())


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
