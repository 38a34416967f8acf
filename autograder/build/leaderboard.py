"""Measures the reference's leaderboard values, so that staff can be told of one that is far beyond them."""

from msgspec.structs import replace

from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Check
from autograder.runtime.submission.read import Submission

_SEEDS = 4


def with_reference_values(check: Check, grader: Grader, sandbox: Sandbox) -> Check:
    if not check.leaderboard:
        return check
    reference = Submission.of_source(grader.bundle.private.reference, grader.bundle)
    is_seeded = not check.is_public and "rng" in grader.suite.items[check.cases[0]].fixturenames
    results = [
        grader.grade(reference, sandbox, str(seed), checks=[check]) for seed in range(_SEEDS if is_seeded else 1)
    ]
    values = [entry.value for result in results for entry in result.leaderboard]
    return replace(check, reference_values=[value for value in values if isinstance(value, float)])
