"""Grades the reference exactly as a student's work will be, so that what would cost everyone points stops first."""

from collections.abc import Sequence
from pathlib import Path

from autograder.runtime.errors import RehearsalFailed, Unconfinable
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import Result
from autograder.runtime.submission.read import Submission
from autograder.runtime.text import listing, points
from autograder.runtime.worker.launcher import Launcher


def confined_if_possible(bundle: Bundle, secrets: Sequence[Path] = (), launcher: Launcher | None = None) -> Sandbox:
    """For the course's own code, and never for a student's."""
    try:
        return Sandbox(bundle, confined=True, secrets=secrets, launcher=launcher)
    except Unconfinable:
        return Sandbox(bundle, confined=False)


def rehearse(grader: Grader, sandbox: Sandbox) -> Result:
    """Raise a `GraderFault`, with the cause, unless the reference passes every check in `sandbox`."""
    bundle = grader.bundle
    result = grader.grade(Submission.of_source(bundle.private.reference, bundle), sandbox)
    failures = [entry for entry in result.checks if not entry.passed]
    if not failures:
        return result
    first = failures[0]
    where = "".join(f" ({line.location})" for line in first.frames[-1:])
    lines = [
        f"{'Confined as student code is' if sandbox.is_confined else 'On this machine'}, the reference of "
        f"{bundle.public.name} gets {points(result.score)} of {points(result.max_score)} points, and so would "
        "every correct submission.",
        result.problem or f"{first.check.id}: {first.message}{where} {first.hint}".rstrip(),
        *(f"Note: {note}" for note in result.notes[:3]),
    ]
    if result.blocked:
        lines.append(f"Blocked: {listing(result.blocked)}.")
    if sandbox.is_confined:
        lines.append("Graded code can read only its own folder, with data/, and the assignment's libraries.")
    raise RehearsalFailed("\n  ".join(lines))
