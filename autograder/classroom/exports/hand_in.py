"""What every kind of export is read into."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from autograder.runtime.submission.archive import Member

Entries = dict[str, list[Member]]  # an export's files, by the name of the file or folder at its top

# The keys of `Identity.accounts`. Those named after a platform hold what its import file knows a student by.
GRADESCOPE, CANVAS, MOODLE, BLACKBOARD = "Gradescope", "Canvas", "Moodle", "Blackboard"
BRIGHTSPACE, GITHUB = "Brightspace", "GitHub Classroom"
BRIGHTSPACE_USERNAME = "Brightspace username"
BRIGHTSPACE_NUMBER = "Brightspace number"  # the one in a download, which no import accepts
STUDENT_ID = "student id"

_TEAM_WORD = re.compile(
    r"(?<![^\W\d_])(teams?|groups?|grp|pairs?|squad|gruppe?|groupe|grupo|gruppo|groep|équipe|equipe|equipo)(?![^\W\d_])",
    re.I,
)


class Person(NamedTuple):
    name: str
    id: str = ""
    email: str = ""


@dataclass
class Identity:
    """What else is known of a person."""

    accounts: dict[str, str] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)  # other names and ids that they answer to
    exported_as: Person | None = None  # if the roster has renamed them
    is_on_roster: bool = False
    team: str = ""  # from the roster


@dataclass
class HandIn:
    """One submission."""

    key: str  # unique in the export
    people: list[Person]
    members: list[Member] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # for a person to look at
    seed: str = ""
    submitted: datetime | None = None
    due: datetime | None = None
    platform_score: float | None = None
    kept_tests: list[dict[str, Any]] | None = None  # what an attempt over the limit kept, in place of being graded
    identities: dict[Person, Identity] = field(default_factory=dict)
    is_team: bool = False  # its one "person" is the name of a team
    is_absent: bool = False  # someone on the roster who handed in nothing
    ungraded: str = ""  # why it can have no score, not even 0

    def identity(self, person: Person) -> Identity:
        return self.identities.setdefault(person, Identity())

    @classmethod
    def of_account(cls, key: str, name: str, kind: str, id: str) -> "HandIn":
        """The work of one person, whom a platform knows by `id`."""
        person = Person(name, id)
        return cls(key, [person], seed=id, identities={person: Identity({kind: id} if id else {})})


def sounds_like_a_team(name: str) -> bool:
    return bool(_TEAM_WORD.search(name))


def contents(members: list[Member]) -> list[Member]:
    """What a folder holds, or a file itself."""
    return [member._replace(name=member.name.split("/", 1)[-1]) for member in members]


def unprefixed(members: list[Member], entry: str, file: str) -> list[Member]:
    """The files of `entry`, named as the student named them. `file` is what follows the platform's prefix, if any."""
    return [
        member._replace(name=(file + member.name.removeprefix(entry)).lstrip("/") or member.name) for member in members
    ]


def is_folder(members: list[Member]) -> bool:
    return "/" in members[0].name
