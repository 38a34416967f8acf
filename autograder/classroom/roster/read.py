"""Reads the class list that a platform exports, or that somebody typed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.exports.hand_in import (
    BLACKBOARD,
    BRIGHTSPACE,
    BRIGHTSPACE_USERNAME,
    CANVAS,
    GITHUB,
    MOODLE,
    STUDENT_ID,
    Person,
)
from autograder.classroom.names import plain
from autograder.classroom.spreadsheet import read_sheet
from autograder.runtime.errors import UsageError

# The headings that each fact goes by, the preferred first.
_NAME = ("student", "full name", "student name", "name", "students", "names")
_GIVEN_NAME = ("first name", "firstname", "given name", "first", "forename")
_SURNAME = ("last name", "lastname", "surname", "family name", "last")
_STUDENT_ID = (
    *("sid", "student id", "studentid", "sis user id", "id number", "idnumber"),
    *("student number", "student no", "orgdefinedid", "org defined id", "id", "user id"),
)
_EMAIL = ("email", "email address", "e mail", "e mail address", "student email", "mail")
_GITHUB = ("github username", "github")
_ALIAS = ("alias", "username", "sis login id", "login", "netid", "identifier", "roster identifier", *_GITHUB)
_TEAM = ("group", "group name", "team", "team name")
_HEADINGS = {*_NAME, *_GIVEN_NAME, *_SURNAME, *_STUDENT_ID, *_EMAIL, *_ALIAS, *_TEAM}
_LARGEST_TEAM = 6  # a larger group is a section, whose members are still compared with each other
_BLANK = re.compile(r"\W*|#?n/a|tbd", re.I)
_STAFF = {"instructor", "teacher", "non-editing teacher", "ta", "teaching assistant", "reader", "grader", "observer"}
_NOT_STUDENTS = {"points possible", "test student"}  # rows of Canvas's gradebook


@dataclass(eq=False)
class Student:
    person: Person
    line: int
    accounts: dict[str, str] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)
    team: str = ""
    groups: list[str] = field(default_factory=list)  # a team, or any of Moodle's groups, which may be whole sections

    def __str__(self) -> str:
        name, *others = filter(None, self.person)
        return f"{name} ({others[0] if others else f'line {self.line}'})"


def read_roster(path: Path) -> list[Student]:
    sheet = read_sheet(path, _HEADINGS, "name,id,email")
    has_points_row = any(plain(row.get("student", "")) == "points possible" for _, row in sheet.rows)
    is_canvas = "id" in sheet.headings and (has_points_row or "sis login id" in sheet.headings)
    students: list[Student] = []
    owners: dict[str, Student] = {}  # of each id and email
    for line, row in sheet.rows:
        # Brightspace puts # before an id.
        cells = {name: "" if _BLANK.fullmatch(cell) else cell.lstrip("#'") for name, cell in row.items()}
        student = _student(line, cells, is_canvas)
        name, id, email = student.person
        if not name or plain(name) in _NOT_STUDENTS or plain(row.get("role", "")) in _STAFF:
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.I):
            raise UsageError(f"{path}:{line}: a spreadsheet has rounded the id to {id}. Export the list again.")
        labels = [plain(label) for label in (id, email) if label]
        if earlier := next((owners[label] for label in labels if label in owners), None):
            if plain(earlier.person.name) == plain(name):
                continue  # listed once for each section
            raise UsageError(f"{path}:{line}: {student} has the id or email of {earlier}, on line {earlier.line}.")
        owners |= dict.fromkeys(labels, student)
        students.append(student)
    sizes = Counter(student.team for student in students)
    for student in students:
        if sizes[student.team] > _LARGEST_TEAM:
            student.team = ""
    if not students:
        raise UsageError(f"{path} lists no students. It needs a column of names, ids or emails below its header.")
    return students


def _student(line: int, row: dict[str, str], is_canvas: bool) -> Student:
    def first(*headings: str) -> str:
        return next((row[name] for name in headings if row.get(name)), "")

    given, surname = first(*_GIVEN_NAME), first(*_SURNAME)
    # Beside a column of surnames, "name" holds the first names.
    name = f"{given or first('name')} {surname}".strip() if surname else first(*_NAME) or given
    id = first(*_STUDENT_ID)
    accounts = {STUDENT_ID: id, GITHUB: first(*_GITHUB)}
    aliases = [row[heading] for heading in (*_STUDENT_ID, *_ALIAS) if row.get(heading)]
    if is_canvas:
        id = first("id")
        accounts |= {CANVAS: id, STUDENT_ID: first("sis user id")}
    elif participant := re.fullmatch(r"Participant (\d+)", first("identifier")):  # Moodle's grading worksheet
        accounts[MOODLE] = participant[1]
        id = id or participant[1]
    elif "end of line indicator" in row:
        accounts |= {BRIGHTSPACE: id, BRIGHTSPACE_USERNAME: first("username")}
    elif {"username", "last access"} <= row.keys():
        accounts[BLACKBOARD] = row["username"]
    elif identifier := first("identifier", "roster identifier"):
        # GitHub Classroom's is what staff typed. Its name is whatever the student's profile says.
        aliases.append(name)
        name = identifier if " " in identifier or not name else name
    id = id or first("github username", "username")
    email = first(*_EMAIL) or next((label for label in (name, *aliases) if "@" in label), "")
    team = first(*_TEAM)
    return Student(
        Person(" ".join(name.split()) or email or id or first(*_ALIAS), id, email),
        line,
        {kind: account for kind, account in accounts.items() if account},
        list(filter(None, aliases)),
        team,
        list(filter(None, [team, *map(str.strip, first("groups").split(","))])),
    )
