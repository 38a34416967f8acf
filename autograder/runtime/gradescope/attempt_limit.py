"""The limit on attempts. Nothing here reads the clock."""

from datetime import datetime, timedelta
from typing import Any

from autograder.runtime.grading.lateness import DAY, moment, span


class Attempts:
    """A student's earlier attempts on Gradescope, which hands over the results of the latest one only.

    So each run passes on the times of those that we failed to grade. The refused ones can be worked out again.
    """

    def __init__(self, metadata: dict[str, Any], limit: int) -> None:
        self._limit, self._now = limit, moment(metadata["created_at"])
        every = {moment(past["submission_time"]): past for past in metadata.get("previous_submissions") or []}
        self._earlier = {time: every[time] for time in sorted(every) if time < self._now}
        latest: dict[str, Any] = next(reversed(self._earlier.values()), {})
        extra = _extra_data(latest)
        known = {moment(text) for text in extra.get("failed_attempts", [])}
        # A run that could not even start lost the list. Our failures score 0, so every 0 gets the benefit of the doubt.
        is_list_lost = _is_failure(latest) and "failed_attempts" not in extra
        self._counted: list[datetime] = []
        self.failed: list[str] = []
        for time, past in self._earlier.items():
            if _is_failure(past) or time in known or (is_list_lost and not float(past.get("score") or 0)):
                self.failed.append(time.isoformat())
            elif not self._next_opening(time):
                self._counted.append(time)

    def refusal(self) -> dict[str, Any] | None:
        """If this attempt is over the limit, results that keep the previous score."""
        if not (opens := self._next_opening(self._now)):
            return None
        past = next(past for time, past in reversed(self._earlier.items()) if time.isoformat() not in self.failed)
        score = float(past.get("score") or 0)
        # Gradescope shows the total unless some test is hidden.
        stand_in = {"name": "Your last graded attempt", "score": score, "visibility": "after_published"}
        kept: dict[str, Any] = {"score": score, "tests": [stand_in], "output_format": "text"} | (
            past.get("results") or {}
        )
        output, extra = kept.get("output", ""), _extra_data(past)
        shown = (opens + timedelta(seconds=59, microseconds=999_999)).astimezone(self._now.tzinfo)
        notice = (
            f"This attempt was not graded: the limit is {self._limit} in 24 hours. You keep your previous score. "
            f"Your next attempt opens at {shown:%Y-%m-%d %H:%M} (UTC{shown:%z}), {span(opens - self._now)} after this."
        )
        output = output.partition("\n\n")[2] if extra.get("refused") else output
        return kept | {"output": f"{notice}\n\n{output}", "extra_data": extra | {"refused": True}}

    def _next_opening(self, time: datetime) -> datetime | None:
        """When the next attempt opens, unless one is open at `time`."""
        recent = self._counted[-self._limit :]
        return recent[0] + DAY if len(recent) == self._limit and time < recent[0] + DAY else None


def _extra_data(attempt: dict[str, Any]) -> dict[str, Any]:
    return (attempt.get("results") or {}).get("extra_data") or {}


def _is_failure(attempt: dict[str, Any]) -> bool:
    return bool(attempt.get("autograder_error") or _extra_data(attempt).get("autograder_error"))
