"""A plain folder, with an entry for each student; and the signs that a folder is something else."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.classroom.exports.hand_in import Entries, HandIn, Person, contents, is_folder
from autograder.runtime.submission.archive import Member

_MANIFEST = re.compile(r".*(index|manifest|metadata|grades|info|submissions|results)\.(html?|csv|xml|json|ya?ml|xlsx?)")
_DATE = re.compile(r"(?<!\d)20\d\d[-_.]\d\d[-_.]\d\d(?!\d)|(?<!\d)20\d{6}[-_T ]\d{4}|(?<!\d)20\d{12}(?!\d)|\d ?[AP]M\b")
_ATTEMPT = re.compile(r"(?<=[^\W_])[-_ ]+(?:(?:attempt|submission|version|try|v)[-_ ]?\d+|\d\d?(?=[-_ ]))", re.I)


def take(entries: Entries, platform: str) -> list[HandIn]:
    """Whatever no platform has claimed is a student's, by name."""
    stems = {name: name if is_folder(members) else PurePosixPath(name).stem for name, members in entries.items()}
    uses = Counter([*entries, *(stem for name, stem in stems.items() if stem != name)])
    hand_ins = []
    for name, stem in stems.items():
        concerns = [f"{name} is not named as in a {platform} export, so its owner is unknown."] if platform else []
        person = Person(stem if uses[stem] == 1 and not platform else name)
        hand_ins.append(HandIn(f"/{name}", [person], contents(entries[name]), concerns))
    return hand_ins


def doubt(entries: Entries, work_names: Collection[str]) -> str:
    """Why these entries seem to be some platform's export, and not one for each student. Empty if they do not."""

    def most(names: list[str]) -> bool:
        return len(names) > len(entries) / 2

    if manifests := [name for name in entries if _MANIFEST.fullmatch(name.lower())]:
        return f"{manifests[0]} is no student's work"
    if most(numbered := [name for name in entries if re.fullmatch(r"submission_[1-9]\d{3,}", name)]):
        return f"{numbered[0]} is named as by Gradescope, but submission_metadata.yml is missing"
    if most(dated := [name for name in entries if _DATE.search(name)]):
        return f"its names hold times, as {dated[0]} does"
    if pair := _attempts_of_one_student(entries) or _files_of_one_student(entries, work_names):
        return f"{pair[0]} and {pair[1]} seem to be one student's"
    if most(nested := [name for name, members in entries.items() if _copies_of_the_work(members, work_names) > 1]):
        return f"{nested[0]} holds several attempts, or several students"
    if most(stamped := [name for name in entries if any(m.name == f"{name}/timestamp.txt" for m in entries[name])]):
        return f"{stamped[0]}/timestamp.txt is a platform's"
    return ""


def _attempts_of_one_student(entries: Entries) -> list[str]:
    owners: dict[str, list[str]] = {}
    for name in filter(_ATTEMPT.search, entries):
        owners.setdefault(_ATTEMPT.sub("", name), []).append(name)
    if len(owners) < 2:  # student_1_hw.py, student_2_hw.py
        return []
    return next((names for names in owners.values() if len(names) > 1), [])


def _files_of_one_student(entries: Entries, work_names: Collection[str]) -> list[str]:
    """Such as ana_hw1.py and ana_helpers.py."""
    files = sorted(name for name, members in entries.items() if not is_folder(members))
    endings = "|".join(map(re.escape, work_names))
    work = re.compile(rf"(.+[-_ ])(?:{endings})\.\w+", re.I)
    for pair in zip(files, files[1:]):
        for first, second in (pair, pair[::-1]):
            if (found := work.fullmatch(first)) and second.startswith(found[1]):
                other = work.fullmatch(second)
                if not other or other[1] == found[1]:  # ana_maria_hw1.py is somebody else's
                    return list(pair)
    return []


def _copies_of_the_work(members: list[Member], work_names: Collection[str]) -> int:
    """How many of a folder's sub-folders hold a file named like the assignment's."""
    paths = [PurePosixPath(member.name) for member in members]
    work = [path for path in paths if path.stem in work_names and path.suffix in (".py", ".ipynb")]
    if any(len(path.parts) < 3 for path in work):
        return 1
    return len({path.parts[1] for path in work if not path.parts[1].startswith((".", "__"))})
