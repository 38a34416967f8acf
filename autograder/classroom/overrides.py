"""overrides.csv: the extensions, hand-marked points and comments that staff type into a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.exports.read import HandIn, Person
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.lateness import DAY, moment
from autograder.runtime.text import decode

_COLUMNS = ("student", "extension", "points", "comment")
_HEADER = re.compile(r"^(?:.*?([,;\t]))?[ \xa0\"]*student[ \xa0\"]*([,;\t]|$)", re.I | re.M)
_NUMBER = re.compile(r"[+-]?(\d{1,4}([.,]\d*)?|[.,]\d+)")


class Override(NamedTuple):
    extension: timedelta | datetime = timedelta()  # more time, or a new due date
    points: float = 0
    comment: str = ""


def read_overrides(path: Path, entries: list[HandIn]) -> dict[Person, Override]:
    called: dict[str, set[Person]] = {}
    for person in (person for entry in entries for person in entry.people):
        for label in filter(None, person):
            # Excel drops an id's leading zeros.
            for spelling in {_plain(label), _plain(label).lstrip("0") if label.isdigit() else _plain(label)}:
                called.setdefault(spelling, set()).add(person)
    overrides: dict[Person, Override] = {}
    for line, row in _rows(path):
        try:
            person = _whom(row["student"], called)
            if person in overrides:
                raise ValueError(f"{row['student']!r} has an earlier row too. Merge the two")
            if _NUMBER.fullmatch(row["comment"]):
                raise ValueError(f"the comment is just {row['comment']}, maybe half a number. Write 2,5 as 2.5")
            overrides[person] = Override(_extension(row["extension"]), _number(row["points"] or "0"), row["comment"])
        except ValueError as error:
            raise UsageError(f"{path}:{line}: {error}.") from None
    return overrides


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    text = decode(path.read_bytes())
    if "\ufffd" in text or "\0" in text:
        line = re.split("[\ufffd\0]", text)[0].count("\n") + 1
        raise UsageError(f"{path}:{line}: this is not UTF-8 text. In Excel, save the file as CSV UTF-8.")
    if not (found := _HEADER.search(text)):
        raise UsageError(f"{path}:1: there is no header. Start the file with the line {','.join(_COLUMNS)}")
    above = text.count("\n", 0, found.start())  # a title, or Excel's "sep=" line
    lines = io.StringIO(text[found.start() :])
    reader = csv.reader(lines, delimiter=found[2] or found[1] or ",", skipinitialspace=True, strict=True)
    try:
        header = [_plain(cell) for cell in next(reader)]
        for name in filter(None, header):
            if name not in _COLUMNS or header.count(name) > 1:
                raise csv.Error(f"the column {name!r} is unknown or repeated. The columns are {', '.join(_COLUMNS)}")
        for cells in ([cell.strip() for cell in row] for row in reader):
            row = dict.fromkeys(_COLUMNS, "") | {name: cell for name, cell in zip(header, cells) if name}
            if sum(map(bool, cells)) > sum(map(bool, row.values())):
                raise csv.Error("a cell is under no heading. Put quotes around text that holds the separator")
            if any(cells):
                yield above + reader.line_num, row
    except csv.Error as error:
        raise UsageError(f"{path}:{above + reader.line_num}: {error}.") from None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").lstrip("'").split())


def _whom(label: str, called: dict[str, set[Person]]) -> Person:
    people = called.get(_plain(label), set())
    if len(people) > 1:
        people = {person for person in people if label in person and not label.isdigit()} or people
    if not people:
        raise ValueError(f"{label!r} matches nobody in the export. Give a name, id or email as grades.csv has it")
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
