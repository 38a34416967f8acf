"""Works out which platform an export came from, and has that platform's module say whose each file is."""

import re
from collections.abc import Collection
from datetime import datetime, timezone
from pathlib import Path

from autograder.classroom.exports import blackboard, brightspace, canvas, github, gradescope, moodle, plain
from autograder.classroom.exports.hand_in import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    GITHUB,
    GRADESCOPE,
    MOODLE,
    Entries,
    HandIn,
    Person,
    contents,
    is_folder,
)
from autograder.runtime.errors import UsageError
from autograder.runtime.submission.archive import Archive, Member

__all__ = ["HandIn", "Person", "read_export"]

_CLUTTER = re.compile(r"(\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|)")


def read_export(
    export: Archive,
    members: list[Member],
    work_names: set[str],
    due: datetime | None = None,
    canvas_ids: Collection[str] = (),
    is_plain: bool = False,
) -> tuple[str, list[HandIn]]:
    """The platform, which is empty for a plain folder, and the submissions.

    `work_names` are what the assignment's files are called, without their extensions. Times that name no zone are
    taken to be in that of `due`.
    """
    folder, entries = _unwrapped(export, members, work_names)
    zone = due.tzinfo if due and due.tzinfo else timezone.utc
    # Each `take` removes from `entries` those that it understands.
    if is_plain:
        platform, hand_ins = "", []
    elif metadata := gradescope.metadata_name(entries):
        platform, hand_ins = GRADESCOPE, gradescope.take(entries, export, metadata)
    elif moodle.fits(entries):
        platform, hand_ins = MOODLE, moodle.take(entries)
    elif blackboard.fits(entries):
        platform, hand_ins = BLACKBOARD, blackboard.take(entries, export, zone)
    elif brightspace.fits(entries):
        platform, hand_ins = BRIGHTSPACE, brightspace.take(entries, zone)
    elif canvas.fits(entries):
        platform, hand_ins = CANVAS, canvas.take(entries, canvas_ids)
    elif github.fits(entries):
        platform, hand_ins = GITHUB, github.take(entries, export, folder, needs_times=bool(due))
    elif doubt := plain.doubt(entries, work_names):
        raise UsageError(
            f"{export.source} looks like an export of a kind that is not known here: {doubt}. Nothing was graded. "
            "Arrange it as one file, folder or zip for each student. If it already is, add --plain-folder."
        )
    else:
        platform, hand_ins = "", []
    hand_ins += plain.take(entries, platform)
    if not hand_ins:
        raise UsageError(
            f"{export.source} holds no submissions. Give the export, or a folder with one entry a student."
        )
    return platform, hand_ins


def _unwrapped(export: Archive, members: list[Member], work_names: set[str]) -> tuple[str, Entries]:
    """The name and the entries of the folder that holds the class, which may lie inside others."""
    folder = export.source.resolve().name if isinstance(export.source, Path) else ""
    entries = _by_top_name(members)
    while len(entries) == 1:
        [(name, inside)] = entries.items()
        if not is_folder(inside) or moodle.fits(entries) or brightspace.fits(entries):
            break
        inner = _by_top_name(contents(inside))
        holders = {child for child in inner for m in inner[child] if work_names & {*re.split("[/.]", m.name)}}
        # A lone folder is a student's if it has the work at its top and nowhere else.
        if not inner or (holders and all(child.partition(".")[0] in work_names for child in holders)):
            break
        folder, entries = name, inner
    return folder, entries


def _by_top_name(members: list[Member]) -> Entries:
    entries: Entries = {}
    for member in sorted(members, key=lambda member: member.name):
        if not _CLUTTER.fullmatch(name := member.name.partition("/")[0]):
            entries.setdefault(name, []).append(member)
    return entries
