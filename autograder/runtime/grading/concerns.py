"""What staff should look at in a graded submission. None of it changes a score."""

from collections.abc import Iterator

from autograder.runtime.grading.case_runner import Run
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.result import CheckResult, total
from autograder.runtime.model.status import Status
from autograder.runtime.text import listing, points


def find_concerns(entries: list[CheckResult], runs: list[Run]) -> list[str]:
    found = [*_failed_twins(entries), *_outlying_values(runs), *_second_guesses(runs), *_scores_over_weight(runs)]
    return list(dict.fromkeys(found))


def _failed_twins(entries: list[CheckResult]) -> Iterator[str]:
    """Code that is fitted to the public inputs passes there, and gives wrong answers to any others."""
    wrong = [entry for entry in entries if entry.status is Status.WRONG and entry.check.points]
    for question in dict.fromkeys(entry.check.question for entry in wrong):
        own = [entry for entry in entries if entry.check.question == question and entry.check.points]
        public = [entry for entry in own if entry.check.is_public]
        hidden = [entry for entry in own if not entry.check.is_public]
        if not public or not all(entry.passed for entry in public):
            continue
        twins = {f"hidden/{entry.check.id}" for entry in public}
        earned, possible = total(entry.score for entry in hidden), total(entry.check.points for entry in hidden)
        if earned <= possible / 2 or any(entry.check.id in twins for entry in wrong):
            yield (
                f"Passes every public check of {question}, but fails their hidden twins: "
                f"{points(earned)} of {points(possible)} points."
            )


def _outlying_values(runs: list[Run]) -> Iterator[str]:
    for run in runs:
        check, value = run.check, run.outcome.leaderboard
        if check.leaderboard and check.reference_values and isinstance(value, float) and _is_far_better(value, check):
            lowest, highest = min(check.reference_values), max(check.reference_values)
            usual = f"{lowest:.4g}" if lowest == highest else f"{lowest:.4g} to {highest:.4g}"
            yield f"The leaderboard's {check.leaderboard[0]}, {value:.4g}, is far beyond the reference's {usual}."


def _is_far_better(value: float, check: Check) -> bool:
    """Whether it beats the reference's best by more than its spread, and is most of the way from there to perfection.

    The second condition matters where fixed seeds leave the reference no spread at all.
    """
    lowest, highest = min(check.reference_values), max(check.reference_values)
    if check.leaderboard and check.leaderboard[1] == "asc":
        lead, room = lowest - value, abs(lowest)
    else:
        lead, room = value - highest, abs(highest)
        if 0 <= highest <= 100:  # perhaps a share or a percentage, which has a ceiling
            room = min(room, (1 if highest <= 1 else 100) - highest)
    return lead > max(highest - lowest, room * 2 / 3)


def _second_guesses(runs: list[Run]) -> Iterator[str]:
    if questions := list(dict.fromkeys(run.check.question for run in runs if run.guessed_again)):
        yield (
            f"Answered {listing(questions)} differently once an earlier question was corrected, "
            "though the answer should not depend on it. The first answer counts."
        )


def _scores_over_weight(runs: list[Run]) -> Iterator[str]:
    for run in runs:
        if run.outcome.is_clamped:
            yield (
                f'"{run.check.title}" set a score above its weight, and only the weight counts. '
                "Extra points need a check with @bonus."
            )
