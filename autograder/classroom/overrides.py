"""overrides.csv: the extensions, hand-marked points and comments that staff type into a spreadsheet."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.exports.hand_in import HandIn, Person
from autograder.classroom.names import Directory
from autograder.classroom.spreadsheet import read_sheet
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.lateness import DAY, moment
from autograder.runtime.text import points

_COLUMNS = ("student", "extension", "points", "comment")
_NUMBER = re.compile(r"[+-]?(\d{1,4}([.,]\d*)?|[.,]\d+)")


class Override(NamedTuple):
    extension: timedelta | datetime = timedelta()  # more time, or a new due date
    points: float = 0
    comment: str = ""


def read_overrides(path: Path, hand_ins: list[HandIn]) -> dict[Person, Override]:
    sheet = read_sheet(path, _COLUMNS, ",".join(_COLUMNS))
    if "student" not in sheet.headings:
        raise UsageError(f"{path}:{sheet.header_line}: there is no header with a student column. Add one.")
    for name in filter(None, sheet.headings):
        if name not in _COLUMNS:
            raise UsageError(
                f"{path}:{sheet.header_line}: the column {name!r} is unknown. The columns are {', '.join(_COLUMNS)}."
            )
    everyone: Directory[Person] = Directory()
    for hand_in in hand_ins:
        for person in hand_in.people:
            identity = hand_in.identity(person)
            everyone.add(person, [*person, *identity.aliases, *(identity.exported_as or ())])
    overrides: dict[Person, Override] = {}
    for line, cells in sheet.rows:
        row = dict.fromkeys(_COLUMNS, "") | cells
        try:
            person = _whom(row["student"], everyone)
            if person in overrides:
                raise ValueError(f"{row['student']!r} has an earlier row too. Merge the two")
            if _NUMBER.fullmatch(row["comment"]):
                raise ValueError(f"the comment is just {row['comment']}, maybe half a number. Write 2,5 as 2.5")
            overrides[person] = Override(_extension(row["extension"]), _number(row["points"] or "0"), row["comment"])
        except ValueError as error:
            raise UsageError(f"{path}:{line}: {error}.") from None
    return overrides


def doubts_about_points(added: float, total: float, available: float) -> list[str]:
    """Extra credit is allowed, but 50 typed for 5.0 looks just like it."""
    if added > 0 and total > available:
        return [f"overrides.csv adds {points(added)}, which makes {points(total)} of {points(available)}."]
    if -added > available:
        return [f"overrides.csv takes away {points(-added)}, though there are only {points(available)} points."]
    return []


def _whom(label: str, everyone: Directory[Person]) -> Person:
    people = everyone.find(label)
    if len(people) > 1:
        people = {person for person in people if label in person and not label.isdigit()} or people
    if not people:
        raise ValueError(f"{label!r} matches nobody in the class. Give a name, id or email as grades.csv has it")
    if len(people) > 1:
        choices = " or ".join(" ".join(filter(None, person)) for person in sorted(people))
        raise ValueError(f"{label!r} could be {choices}. Give whichever of name, id and email is theirs alone")
    return next(iter(people))


def _number(text: str) -> float:
    if re.fullmatch(r"[+-]?[1-9]\d*,\d{3}", digits := text.replace("−", "-")) or not _NUMBER.fullmatch(digits):
        raise ValueError(f"{text!r} is not a plain number. Write it like 2, -1 or 0.5")
    return float(digits.replace(",", "."))


def _extension(text: str) -> timedelta | datetime:
    try:
        days = re.sub(r"\s*days?$", "", text, flags=re.I) or "0"
        return _number(days) * DAY if _NUMBER.fullmatch(days) else moment(text)
    except ValueError:
        raise ValueError(
            f"the extension {text!r} is neither a number of days nor a time with its zone, like 2030-03-05 23:59 -08:00"
        ) from None
