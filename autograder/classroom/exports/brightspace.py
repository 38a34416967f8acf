"""Brightspace: a folder `userID-assignmentID - Name - Mar 1, 2030 1015 AM` for each attempt, and index.html."""

import contextlib
import re
from datetime import datetime, tzinfo

from autograder.classroom.exports.attempts import Attempt, count_latest
from autograder.classroom.exports.hand_in import BRIGHTSPACE_NUMBER, Entries, HandIn, sounds_like_a_team, unprefixed
from autograder.runtime.errors import UsageError
from autograder.runtime.submission.archive import Member

# Older downloads have no folders, and add the file's name.
ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b\d{4}\b[^-]*?)(?: ?- ?(?P<file>.+)|(?P<zip>\.zip))?"
)
# The colon is lost, since no file's name may hold one.
_TIME = re.compile(r"(?P<date>.+\d{4}),? (?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)\s?(?:(?P<half>[AP])\.?M\.?)?", re.I)


def fits(entries: Entries) -> bool:
    return any(map(ENTRY.fullmatch, entries))


def take(entries: Entries, zone: tzinfo) -> list[HandIn]:
    for name in [name for name in entries if name.lower() == "index.html"]:
        del entries[name]
    names: dict[str, str] = {}
    files: dict[str, dict[datetime, list[Member]]] = {}  # by user, then by time
    for found in list(filter(None, map(ENTRY.fullmatch, entries))):
        names[found["id"]] = found["name"]
        attempt = files.setdefault(found["id"], {}).setdefault(_time(found).replace(tzinfo=zone), [])
        attempt += unprefixed(entries.pop(found[0]), found[0], found["file"] or "")
    hand_ins = []
    for id, by_time in files.items():
        hand_in = HandIn.of_account(id, names[id], BRIGHTSPACE_NUMBER, id)
        hand_in.is_team = sounds_like_a_team(names[id])
        # Some schools put a username or a student number before the name.
        if prefixed := re.fullmatch(r"(\S*\d\S*)(?: -)? (.+)", names[id]):
            hand_in.identity(hand_in.people[0]).aliases += prefixed.groups()
        hand_ins.append(count_latest(hand_in, [Attempt(*attempt) for attempt in by_time.items()]))
    return hand_ins


def _time(entry: re.Match[str]) -> datetime:
    if found := _TIME.fullmatch(entry["time"]):
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"].upper() == "P" else 0)
        date = " ".join(word[:3] if word.isalpha() else word for word in re.findall(r"\w+", found["date"]))
        for layout in ("%b %d %Y", "%d %b %Y"):
            with contextlib.suppress(ValueError):
                return datetime.strptime(date, layout).replace(hour=hour, minute=int(found["minute"]))
    raise UsageError(
        f"The time in {entry[0]!r} cannot be read, so the latest attempt is unknown. "
        "Set your Brightspace account's language to English, and download it again."
    )
