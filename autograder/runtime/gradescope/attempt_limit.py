"""A student's earlier attempts: the limit on them, and the score that stands when this one gets none.

Nothing here reads the clock.
"""

from datetime import datetime, timedelta
from typing import Any

from autograder.runtime.grading.lateness import DAY, moment, span

Json = dict[str, Any]


class Attempts:
    """A student's earlier attempts on Gradescope, which hands over the results of the latest one only.

    So each run passes on the times of those that we failed to grade. The refused ones can be worked out again.
    """

    def __init__(self, metadata: Json) -> None:
        self._now = moment(metadata["created_at"])
        every = {moment(past["submission_time"]): past for past in metadata.get("previous_submissions") or []}
        earlier = {time: every[time] for time in sorted(every) if time < self._now}
        latest: Json = next(reversed(earlier.values()), {})
        extra = _extra_data(latest)
        known = {moment(text) for text in extra.get("failed_attempts", [])}
        # A run that could not even start lost the list. Then whatever may have been a failure counts as one.
        is_list_lost = _is_failure(latest) and "failed_attempts" not in extra
        self._graded: dict[datetime, Json] = {}
        self.failed: list[str] = []
        for time, past in earlier.items():
            if _is_failure(past) or time in known or (is_list_lost and self._has_a_failures_score(past)):
                self.failed.append(time.isoformat())
            else:
                self._graded[time] = past

    def after_failure(self, failure: Json) -> Json:
        """The results `failure`, of a run that we failed to grade, with the previous score in place of its 0."""
        past = self._last_scored()
        if not past:
            return failure
        output = (
            "The autograder failed. This is not your fault: please tell the course staff, who can regrade this "
            "submission. Until then, you keep your previous score."
        )
        return failure | _score_of(past) | {"output": output}

    def refusal(self, limit: int) -> Json | None:
        """If this attempt is over the `limit` for a day, results that keep the previous score."""
        counted: list[datetime] = []
        for time in self._graded:
            if not _next_opening(counted, limit, time):
                counted.append(time)
        opens, past = _next_opening(counted, limit, self._now), self._last_scored()
        if not opens or not past:  # with no score to keep, a refusal would be a 0
            return None
        kept = _score_of(past) | (past.get("results") or {})
        output, extra = kept.get("output", ""), _extra_data(past)
        shown = (opens + timedelta(seconds=59, microseconds=999_999)).astimezone(self._now.tzinfo)
        notice = (
            f"This attempt was not graded: the limit is {limit} in 24 hours. You keep your previous score. "
            f"Your next attempt opens at {shown:%Y-%m-%d %H:%M} (UTC{shown:%z}), {span(opens - self._now)} after this."
        )
        output = output.partition("\n\n")[2] if extra.get("refused") else output
        return kept | {"output": f"{notice}\n\n{output}", "extra_data": extra | {"refused": True}}

    def _has_a_failures_score(self, attempt: Json) -> bool:
        before = self._last_scored()
        return float(attempt.get("score") or 0) in (0, before and float(before["score"]))

    def _last_scored(self) -> Json | None:
        """An attempt that is still running, or that Gradescope gave up on, has no score."""
        return next((past for past in reversed(self._graded.values()) if past.get("score") is not None), None)


def _score_of(attempt: Json) -> Json:
    score = float(attempt["score"])
    # Gradescope shows the total unless some test is hidden.
    stand_in = {"name": "Your last graded attempt", "score": score, "visibility": "after_published"}
    return {"score": score, "tests": [stand_in], "output_format": "text"}


def _next_opening(counted: list[datetime], limit: int, time: datetime) -> datetime | None:
    """When the next attempt opens, unless one is open at `time`."""
    recent = counted[-limit:]
    return recent[0] + DAY if len(recent) == limit and time < recent[0] + DAY else None


def _extra_data(attempt: Json) -> Json:
    return (attempt.get("results") or {}).get("extra_data") or {}


def _is_failure(attempt: Json) -> bool:
    return bool(attempt.get("autograder_error") or _extra_data(attempt).get("autograder_error"))
