"""Gives each submission to the people on the roster whose it is. What is in doubt is put before staff."""

from collections import Counter
from typing import NamedTuple

from autograder.classroom.exports import moodle
from autograder.classroom.exports.hand_in import BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE, HandIn, Identity, Person
from autograder.classroom.names import Directory, plain
from autograder.classroom.roster.read import Student
from autograder.runtime.text import listing

_HOW_TO_SETTLE = "To settle it, put {label} in a column named alias, on its owner's row of the roster."


class _Claim(NamedTuple):
    """Whose a name in the export may be."""

    hand_in: HandIn
    person: Person
    students: list[Student]
    is_sure: bool  # else `students` are only candidates
    by_id: bool = False
    as_team: bool = False


class _Roster:
    def __init__(self, students: list[Student], platform: str) -> None:
        self._platform = platform
        self._names: Directory[Student] = Directory()
        self._ids: Directory[Student] = Directory()
        self._aliases: Directory[Student] = Directory()
        self._groups: Directory[Student] = Directory()
        for student in students:
            name, id, email = student.person
            self._names.add(student, [name])
            self._ids.add(student, [id, email, *student.aliases])
            self._aliases.add(student, set(student.aliases) - {id})
            self._groups.add(student, student.groups)

    def claim(self, hand_in: HandIn, person: Person) -> _Claim:
        labels = [person.name, *hand_in.identity(person).aliases]
        by_name = {student for label in labels for student in self._names.find(label)}
        if not by_name and self._platform != GRADESCOPE and (team := self._groups.find(person.name)):
            return _Claim(hand_in, person, _in_order(team), is_sure=True, as_team=True)
        by_id = self._by_id(hand_in, person, by_name)
        if not by_id and not by_name:  # a folder may be named after an id or an email
            by_id = {student for label in labels for student in self._ids.find(label)}
        if by_id:
            # An id that is one student's, under the name of another, is a slip in one of the two.
            found = by_id & by_name or by_id | by_name
            return _Claim(hand_in, person, _in_order(found), is_sure=len(found) == 1, by_id=True)
        if self._platform == CANVAS and person.id:  # a namesake who has another Canvas id is another person
            by_name = {student for student in by_name if CANVAS not in student.accounts}
        emails = {plain(student.person.email) for student in by_name} - {""}
        is_contradicted = bool(person.email and emails)  # equal emails would have matched above
        return _Claim(hand_in, person, _in_order(by_name), is_sure=len(by_name) == 1 and not is_contradicted)

    def _by_id(self, hand_in: HandIn, person: Person, by_name: set[Student]) -> set[Student]:
        if person.email and (found := self._ids.find(person.email)):
            return found
        found = self._ids.find(person.id) if person.id else set()
        if self._platform == CANVAS:
            return {student for student in found if student.accounts.get(CANVAS, person.id) == person.id}
        if self._platform not in (MOODLE, BRIGHTSPACE):
            return found
        # Their numbers are their own, and may be a team's, so one equals a student's id only by chance.
        on_worksheet = {student for student in found if student.accounts.get(MOODLE) == person.id}
        if person.name == moodle.ANONYMOUS:
            return on_worksheet
        return (found | on_worksheet) & by_name or self._aliases.find(person.id) - on_worksheet


def apply_roster(students: list[Student], platform: str, hand_ins: list[HandIn]) -> list[HandIn]:
    """`hand_ins`, under the roster's names, and an empty one for everybody else on it."""
    roster = _Roster(students, platform)
    claims = _without_rivals([roster.claim(hand_in, person) for hand_in in hand_ins for person in hand_in.people])
    if platform == MOODLE:
        _settle_moodle_teams(claims)
    placed: set[Student] = set()
    in_doubt: dict[Student, str] = {}
    for claim in claims:
        if claim.is_sure:
            _rename(claim)
            placed.update(claim.students)
        else:
            claim.hand_in.concerns.append(_why_unplaced(claim))
            work = " ".join(filter(None, claim.person[:2]))
            in_doubt |= dict.fromkeys(claim.students, f"The work handed in as {work} may be theirs: see its row.")
    unknown_teams = [claim.person.name for claim in claims if _is_an_unknown_team(claim, platform)]
    absent = [_absence(student) for student in students if student not in placed]
    for student, hand_in in absent:
        hand_in.ungraded = in_doubt.get(student, "")
        if unknown_teams and not student.groups:
            hand_in.ungraded = f"They may be in a team such as {unknown_teams[0]}. Give the roster a group column."
    return hand_ins + [hand_in for _, hand_in in absent]


def _is_an_unknown_team(claim: _Claim, platform: str) -> bool:
    """Canvas puts a group's work under one member's id. Elsewhere, what matches a student is no team."""
    is_one_students = claim.is_sure and platform != CANVAS
    return claim.hand_in.is_team and not claim.as_team and not is_one_students


def _in_order(students: set[Student]) -> list[Student]:
    return sorted(students, key=lambda student: student.line)


def _without_rivals(claims: list[_Claim]) -> list[_Claim]:
    """Of two submissions that both seem one student's, only one that alone has their id stays theirs."""
    sure = [claim for claim in claims if claim.is_sure]
    claimed = Counter(student for claim in sure for student in claim.students)
    claimed_by_id = Counter(student for claim in sure if claim.by_id for student in claim.students)
    settled = []
    for claim in claims:
        counts = claimed_by_id if claim.by_id else claimed
        settled.append(claim._replace(is_sure=claim.is_sure and all(counts[s] == 1 for s in claim.students)))
    return settled


def _settle_moodle_teams(claims: list[_Claim]) -> None:
    """The roster knows better than the names did whether the numbers in the download are participants' or teams'."""
    claims = [claim for claim in claims if claim.person.id]
    individuals = sum(bool(claim.students) and not claim.as_team for claim in claims)
    are_teams = any(claim.as_team for claim in claims) or individuals < len(claims) / 2
    for claim in claims:
        if are_teams and claim.person.name != moodle.ANONYMOUS:
            moodle.mark_as_team(claim.hand_in)
        else:
            claim.hand_in.is_team = False
            claim.hand_in.identity(claim.person).accounts[MOODLE] = claim.person.id


def _rename(claim: _Claim) -> None:
    hand_in, exported = claim.hand_in, claim.person
    known = hand_in.identities.pop(exported, Identity())
    people = []
    for student in claim.students:
        person, identity = student.person, _identity(student)
        if not claim.as_team:
            person = Person(person.name, person.id or exported.id, person.email or exported.email)
            identity.accounts |= known.accounts
            identity.aliases += known.aliases
            identity.exported_as = exported
        hand_in.identities[person] = identity
        people.append(person)
    place = hand_in.people.index(exported)
    hand_in.people[place : place + 1] = people


def _identity(student: Student) -> Identity:
    return Identity(dict(student.accounts), list(student.aliases), is_on_roster=True, team=student.team)


def _why_unplaced(claim: _Claim) -> str:
    if claim.hand_in.is_team and not claim.students:
        return "No group on the roster has this name. Give the roster a group column, as Moodle's worksheet has."
    if not claim.students:
        problem = "It matches nobody on the roster."
    elif len(claim.students) > 1 and not claim.as_team:
        problem = f"It matches more than one person on the roster: {listing(list(map(str, claim.students)))}."
    else:
        problem = f"It may be the work of {claim.students[0]}, but another email or submission is theirs too."
    return f"{problem} {_HOW_TO_SETTLE.format(label=claim.person.email or claim.person.id or claim.person.name)}"


def _absence(student: Student) -> tuple[Student, HandIn]:
    # Namesakes with nothing else to tell them apart still get a row each.
    key = "absent" if student.person.id or student.person.email else f"absent on line {student.line}"
    identities = {student.person: _identity(student)}
    return student, HandIn(f"{key}/{'/'.join(student.person)}", [student.person], identities=identities, is_absent=True)
