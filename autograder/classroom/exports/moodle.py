"""Moodle: `Name_ID_assignsubmission_file/`, where ID is a participant's, or a team's if teams hand in."""

import re

from autograder.classroom.exports.hand_in import MOODLE, Entries, HandIn, sounds_like_a_team, unprefixed

ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
ANONYMOUS = "Participant"  # everyone's name under blind marking


def fits(entries: Entries) -> bool:
    return any(found["id"] for found in map(ENTRY.fullmatch, entries) if found)


def take(entries: Entries) -> list[HandIn]:
    by_key: dict[str, HandIn] = {}
    for found in list(filter(None, map(ENTRY.fullmatch, entries))):
        name, id = found["name"], found["id"] or ""
        hand_in = by_key.setdefault(f"{name}_{id}", HandIn.of_account(f"{name}_{id}", name, MOODLE, id))
        hand_in.members += unprefixed(entries.pop(found[0]), found[0], found["file"])
    hand_ins = list(by_key.values())
    if _are_teams(hand_ins):
        for hand_in in hand_ins:
            mark_as_team(hand_in)
    return hand_ins


def mark_as_team(hand_in: HandIn) -> None:
    """A team's number may also be some participant's, who would get its grade."""
    hand_in.is_team = True
    hand_in.identity(hand_in.people[0]).accounts.pop(MOODLE, None)


def _are_teams(hand_ins: list[HandIn]) -> bool:
    """Only the names can tell. An assignment is for teams or for individuals, so one team settles it."""
    people = [hand_in.people[0] for hand_in in hand_ins]
    if any(not person.id or sounds_like_a_team(person.name) for person in people):  # the default group has no id
        return True
    # Moodle requires a first and a last name.
    return all(re.fullmatch(r"[A-Za-z0-9]+", person.name) and person.name != ANONYMOUS for person in people)
