"""Due dates and the late penalty. Nothing here reads the clock or a hidden score."""

import math
import re
from datetime import datetime, timedelta
from typing import Annotated, Any

import msgspec

from autograder.runtime.model.config import Rules
from autograder.runtime.model.result import Adjustment
from autograder.runtime.text import points

DAY = timedelta(days=1)


def moment(text: str) -> datetime:
    """A time with its zone, as Gradescope, Ruby or a person writes it. Raises `ValueError`."""
    standard = re.sub(r" (?=[Z+-])", "", re.sub(r"([T ]\d\d:\d\d)(?!:)", r"\1:00", text, count=1))
    try:
        time: datetime = msgspec.convert(standard, Annotated[datetime, msgspec.Meta(tz=True)])
    except msgspec.ValidationError:
        raise ValueError(f"{text!r} is not a time with a time zone") from None
    return time


def days_late(rules: Rules, submitted: datetime | None, due: datetime | None) -> int:
    """Each 24 hours begun after the due date and the grace period."""
    if not (submitted and due):
        return 0
    return max(0, math.ceil((submitted - due - timedelta(minutes=rules.grace_minutes)) / DAY))


def late_penalty(rules: Rules, maximum: float, submitted: datetime | None, due: datetime | None) -> list[Adjustment]:
    """A share of the points possible, not of those earned: its size must say nothing about hidden checks."""
    days = days_late(rules, submitted, due)
    if not (submitted and due and days and rules.late_percent_per_day):
        return []
    percent = min(100, days * rules.late_percent_per_day)
    why = f"Submitted {span(submitted - due)} after your due date, which costs {points(percent)}% of the maximum."
    return [Adjustment("Late penalty", -round(maximum * percent / 100, 6), why)]


def due_on_gradescope(metadata: dict[str, Any]) -> datetime | None:
    """The student's own due date or, in a group, the last of its members'."""
    common = (metadata.get("assignment") or {}).get("due_date")
    dates = [(user.get("assignment") or {}).get("due_date") or common for user in metadata.get("users") or [{}]]
    return max(map(moment, filter(None, dates)), default=None)


def span(length: timedelta) -> str:
    hours, minutes = divmod(math.ceil(length / timedelta(minutes=1)), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)
