"""Works out which platform an export came from, and whose each file is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import yaml

from autograder.classroom.exports import gradescope_yaml
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.grader import student_key
from autograder.runtime.grading.lateness import moment
from autograder.runtime.submission.archive import DAMAGE, Archive, Member

_METADATA = "submission_metadata.yml"
_CLUTTER = re.compile(r"(\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|)")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    # A group's name may end in a short number. Text and URL entries have no attachment.
    r"(?:(?P<late>LATE_)?(?P<anonymous>anon_\w+?)|(?P<name>.+?(?:_\d\d?(?=_\d{2,}_\d{3,}_))?)(?P<tardy>_LATE)?_(?P<id>\d+))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_CANVAS_COPY = re.compile(r"-(\d{1,3}|[0-9a-f-]{36})(?=\.\w+$)")


class Person(NamedTuple):
    name: str
    id: str = ""
    email: str = ""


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


def read_export(export: Archive, members: list[Member], work_names: set[str]) -> tuple[str, list[HandIn]]:
    """The platform and its entries. A lone folder is a student's if it has `work_names` at its top and nowhere else."""
    top = _by_top_name(members)
    while len(top) == 1 and not _MOODLE.fullmatch(name := next(iter(top))) and "/" in top[name][0].name:
        inner = _by_top_name(_contents(top[name]))
        holders = {child for child in inner for m in inner[child] if work_names & {*re.split("[/.]", m.name)}}
        if not inner or (holders and all(child.partition(".")[0] in work_names for child in holders)):
            break
        top = inner
    if _METADATA in top and not top[_METADATA][0].flaw:
        platform, entries = "Gradescope", _gradescope(export, top)
    elif any(map(_MOODLE.fullmatch, top)):
        platform, entries = "Moodle", _moodle(top)
    elif sum(bool(_CANVAS.fullmatch(name)) and found[0].name == name for name, found in top.items()) > len(top) / 2:
        platform, entries = "Canvas", _canvas(top)
    else:
        platform, entries = "", []
    # Whatever no platform has claimed is a student's, by name.
    stems = {name: name if "/" in found[0].name else PurePosixPath(name).stem for name, found in top.items()}
    uses = Counter([*top, *(stem for name, stem in stems.items() if stem != name)])
    for name, stem in stems.items():
        concerns = [f"{name} is not named as in a {platform} export, so its owner is unknown."] if platform else []
        person = Person(stem if uses[stem] == 1 and not platform else name)
        entries.append(HandIn(f"/{name}", [person], _contents(top[name]), concerns))
    if not entries:
        raise UsageError(
            f"{export.source} holds no submissions. Give the export, or a folder with one entry a student."
        )
    return platform, entries


def _by_top_name(members: list[Member]) -> dict[str, list[Member]]:
    top: dict[str, list[Member]] = {}
    for member in sorted(members, key=lambda member: member.name):
        if not _CLUTTER.fullmatch(name := member.name.partition("/")[0]):
            top.setdefault(name, []).append(member)
    return top


def _contents(members: list[Member]) -> list[Member]:
    """What a folder holds, or a file itself."""
    return [member._replace(name=member.name.split("/", 1)[-1]) for member in members]


def _gradescope(export: Archive, top: dict[str, list[Member]]) -> list[HandIn]:
    entries, key = [], "its start"
    try:
        with export.open(top.pop(_METADATA)[0]) as file:
            for key, facts in gradescope_yaml.submissions(file):
                entries.append(_from_metadata(key, facts or {}, _contents(top.pop(key, []))))
    except (yaml.YAMLError, *DAMAGE, AttributeError, KeyError, TypeError) as error:
        raise UsageError(
            f"{_METADATA} in {export.source} cannot be read, at or after {key}: {error}. Export it again."
        ) from None
    return entries


def _from_metadata(key: str, facts: dict[str, Any], members: list[Member]) -> HandIn:
    submitters, results = facts.get(":submitters") or [], facts.get(":results") or {}
    people = [Person(who.get(":name") or key, who.get(":sid") or "", who.get(":email") or "") for who in submitters]
    entry = HandIn(key, list(dict.fromkeys(people)) or [Person(key)], members)
    extra = results.get("extra_data") or {}
    # The key that Gradescope graded with comes first: members can join a group afterwards.
    entry.seed = extra.get("student_key") or student_key(person.email for person in people)
    submitted, score = facts.get(":created_at"), results.get("score") or facts.get(":score")
    if extra.get("refused"):
        submitted = extra.get("submitted")
        fields = ("name", "score", "max_score", "tags")
        entry.kept_tests = [{name: test.get(name) for name in fields} for test in results.get("tests") or []]
        entry.concerns.append("Over the limit on attempts, so the scores kept on Gradescope stand, with no regrade.")
    entry.submitted, entry.due = (moment(text) if text else None for text in (submitted, extra.get("due")))
    entry.platform_score = float(score) if score else None
    return entry


def _moodle(top: dict[str, list[Member]]) -> list[HandIn]:
    entries: dict[str, HandIn] = {}
    for found in list(filter(None, map(_MOODLE.fullmatch, top))):
        key = f"{found['name']}_{found['id']}"
        entry = entries.setdefault(key, HandIn(key, [Person(found["name"], found["id"])], seed=found["id"]))
        entry.members += [
            member._replace(name=(found["file"] + member.name.removeprefix(found[0])).lstrip("/") or member.name)
            for member in top.pop(found[0])
        ]
    return list(entries.values())


def _canvas(top: dict[str, list[Member]]) -> list[HandIn]:
    entries: dict[str, HandIn] = {}
    for found in sorted(filter(None, map(_CANVAS.fullmatch, top)), key=lambda found: -int(found["attachment"] or 0)):
        person = Person(found["name"] or found["anonymous"], found["id"] or "")
        key = f"{person.name}_{person.id}"
        entry = entries.setdefault(key, HandIn(key, [person], seed=person.id))
        if found["late"] or found["tardy"]:
            entry.concerns = ["Canvas marks it late. The download does not say how late, so no penalty is taken here."]
        # The newest upload of a name gets that name back, so that imports of it work.
        name = _CANVAS_COPY.sub("", found["file"])
        name = f"older_{found['attachment']}_{name}" if any(m.name == name for m in entry.members) else name
        entry.members += [m._replace(name=name + m.name.removeprefix(found[0])) for m in top.pop(found[0])]
    return list(entries.values())
