"""Blackboard: `Assignment_username_attempt_2030-03-01-10-00-00_file`, and a receipt, `.txt`, for each attempt."""

import os
import re
from datetime import datetime, timedelta, timezone, tzinfo

from autograder.classroom.exports.attempts import Attempt, count_latest
from autograder.classroom.exports.hand_in import BLACKBOARD, Entries, HandIn, sounds_like_a_team, unprefixed
from autograder.runtime.errors import UsageError
from autograder.runtime.submission.archive import DAMAGE, Archive, Member
from autograder.runtime.text import decode

ENTRY = re.compile(r"(?P<owner>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_(?P<file>.+))")
_NAME = re.compile(r"\A[^:\n]+: *(?P<name>.+) \((?P<username>[^()\n]+)\) *$", re.M)  # "Name:", in any language
_ZONE = re.compile(r"^Date Submitted:.* ([A-Z]{3,4}) *$", re.M)
# Only those that mean one thing. CST, BST and IST do not.
_HOURS_FROM_UTC = {
    **{"UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "AEST": 10, "AEDT": 11},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_RECEIPT_BYTES = 2000


def fits(entries: Entries) -> bool:
    return any(map(ENTRY.fullmatch, entries))


def take(entries: Entries, export: Archive, zone: tzinfo) -> list[HandIn]:
    files: dict[str, dict[str, list[Member]]] = {}  # by owner, then by time
    receipts: dict[tuple[str, str], str] = {}
    for found in list(filter(None, map(ENTRY.fullmatch, entries))):
        members = entries.pop(found[0])
        attempt = files.setdefault(found["owner"], {}).setdefault(found["time"], [])
        if found["receipt"]:
            receipts[found["owner"], found["time"]] = _start_of(export, members[0])
        else:
            attempt += unprefixed(members, found[0], found["file"])

    # Both the assignment's title and a username may hold underscores.
    shared = os.path.commonprefix(list(files))
    title = shared[: shared.rfind("_") + 1]
    if not title:
        raise UsageError(f"{export.source} mixes Blackboard downloads of several assignments. Give one at a time.")
    hand_ins = []
    for owner, by_time in files.items():
        name = username = owner.removeprefix(title)
        if (named := _NAME.search(receipts.get((owner, max(by_time)), ""))) and owner.endswith(named["username"]):
            name, username = named["name"], named["username"]
        attempts = [Attempt(_time(time, receipts.get((owner, time), ""), zone), by_time[time]) for time in by_time]
        hand_in = HandIn.of_account(username, name, BLACKBOARD, username)
        hand_in.is_team = sounds_like_a_team(username)
        hand_ins.append(count_latest(hand_in, attempts))
    return hand_ins


def _start_of(export: Archive, receipt: Member) -> str:
    if receipt.flaw or receipt.name.endswith("/"):
        return ""
    try:
        with export.open(receipt) as file:
            return decode(file.read(_RECEIPT_BYTES))
    except DAMAGE as error:
        raise UsageError(f"{receipt.name} in {export.source} is damaged ({error}). Download it again.") from None


def _time(text: str, receipt: str, zone: tzinfo) -> datetime:
    if (named := _ZONE.search(receipt)) and named[1] in _HOURS_FROM_UTC:
        zone = timezone(timedelta(hours=_HOURS_FROM_UTC[named[1]]))
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=zone)
    except ValueError:
        raise UsageError(f"{text}, in the name of a Blackboard attempt, is not a time. Download it again.") from None
