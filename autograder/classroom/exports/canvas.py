"""Canvas: files named `name[_LATE]_userID_attachmentID_file`, where the name may be a group's."""

import re
import statistics
from collections.abc import Collection
from typing import NamedTuple

from autograder.classroom.exports.hand_in import CANVAS, Entries, HandIn, is_folder, sounds_like_a_team, unprefixed

_AFTER_THE_USER = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"  # text and URLs have no attachment
_AFTER_THE_NAME = re.compile(r"(?P<late>_LATE)?_(?P<id>\d+)" + _AFTER_THE_USER)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_\w+?)" + _AFTER_THE_USER)
_COPY_SUFFIX = re.compile(r"-(\d{1,3}|[0-9a-f-]{36})(?=\.\w+$)")


class _Upload(NamedTuple):
    """One way to read a file's name."""

    name: str
    id: str
    attachment: int
    file: str
    is_late: bool


def fits(entries: Entries) -> bool:
    return sum(bool(_readings(name)) and not is_folder(files) for name, files in entries.items()) > len(entries) / 2


def take(entries: Entries, known_ids: Collection[str]) -> list[HandIn]:
    readings = {name: found for name in entries if (found := _readings(name))}
    certain = [found[0].attachment for found in readings.values() if len(found) == 1 and found[0].attachment]
    usual_attachment = statistics.median(certain) if certain else 0
    uploads = {name: _likeliest(found, known_ids, usual_attachment) for name, found in readings.items()}
    by_key: dict[str, HandIn] = {}
    for entry, upload in sorted(uploads.items(), key=lambda item: -item[1].attachment):
        key = f"{upload.name}_{upload.id}"
        hand_in = by_key.setdefault(key, HandIn.of_account(key, upload.name, CANVAS, upload.id))
        hand_in.is_team = sounds_like_a_team(upload.name)
        if upload.is_late:
            hand_in.concerns = [
                "Canvas marks it late. The download does not say how late, so no penalty is taken here."
            ]
        # The newest upload of a name gets that name back, so that imports of it work.
        name = _COPY_SUFFIX.sub("", upload.file)
        if any(member.name == name for member in hand_in.members):
            name = f"older_{upload.attachment}_{name}"
        hand_in.members += unprefixed(entries.pop(entry), entry, name)
    return list(by_key.values())


def _readings(entry: str) -> list[_Upload]:
    """There are several if a group's name ends in a number, or the file's name starts with one."""
    if found := _ANONYMOUS.fullmatch(entry):
        return [_Upload(found["name"], "", int(found["attachment"] or 0), found["file"], bool(found["late"]))]
    uploads = []
    for underscore in re.finditer("(?<=.)_", entry):
        if found := _AFTER_THE_NAME.fullmatch(entry, underscore.start()):
            name, is_late = entry[: underscore.start()], bool(found["late"])
            uploads.append(_Upload(name, found["id"], int(found["attachment"] or 0), found["file"], is_late))
    return [upload for upload in uploads if upload.is_late][:1] or uploads


def _likeliest(readings: list[_Upload], known_ids: Collection[str], usual_attachment: float) -> _Upload:
    """Attachments are numbered in order of upload, so those of one assignment are close together."""
    plausible = [
        upload for upload in readings if 2 / 3 * usual_attachment <= upload.attachment <= 1.5 * usual_attachment
    ]
    readings = plausible or readings
    readings = [upload for upload in readings if upload.id in known_ids] or readings
    return readings[1] if len(readings) > 1 and sounds_like_a_team(readings[0].name) else readings[0]
