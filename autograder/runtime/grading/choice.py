"""Where several files could be the work, tries each on the public checks."""

from collections.abc import Callable

from autograder.runtime.model.result import Result
from autograder.runtime.submission.work import Submission

TRIAL_SHARE = 1 / 6  # of the submission's time, for each try


def choose(submission: Submission, try_out: Callable[[Submission], Result]) -> Submission:
    """The reading that does best, and in a tie the likelier. Hidden checks have no say, or files would be guesses."""
    best, best_score = submission, -1.0
    for reading in (submission, *submission.rivals) if submission.rivals else ():
        result = try_out(reading)
        if result.passed:
            return reading
        if result.score > best_score:
            best, best_score = reading, result.score
    return best
