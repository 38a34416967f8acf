"""GitHub Classroom: a folder of clones named `assignment-username`, as `gh classroom clone student-repos` leaves it."""

import os
import re
import shutil
import subprocess
import tempfile
from datetime import datetime, timezone
from pathlib import Path

from autograder.classroom.exports.hand_in import GITHUB, Entries, HandIn, contents, is_folder, sounds_like_a_team
from autograder.runtime.errors import UsageError
from autograder.runtime.submission.archive import DAMAGE, Archive, Member

_BOT = "github-classroom[bot]"  # it commits too, at times of its own
# What says which commits there are. A clone's configuration and hooks can name programs, so git never sees them.
_HISTORY = re.compile(r"\.git/(HEAD|packed-refs|shallow|refs/heads/.+|objects/(pack/[^/]+\.(pack|idx)|\w\w/\w+))")
_MAX_HISTORY_BYTES = 2**30
_SECONDS = 30


def fits(entries: Entries) -> bool:
    return sum(bool(_git_members(members)) for members in entries.values()) > len(entries) / 2


def take(entries: Entries, export: Archive, folder: str, needs_times: bool) -> list[HandIn]:
    """`folder` is the name of the one that holds the clones."""
    clones = [name for name, members in entries.items() if is_folder(members)]
    prefix = _assignment_prefix(clones, folder)
    hand_ins = []
    for name in clones:
        members, username = entries.pop(name), name.removeprefix(prefix) or name
        hand_in = HandIn.of_account(f"/{name}", username, GITHUB, username)
        hand_in.identity(hand_in.people[0]).aliases.append(name)
        hand_in.is_team = sounds_like_a_team(username)
        hand_in.members = [member for member in contents(members) if not member.name.startswith(".git/")]
        if needs_times:
            hand_in.submitted = _last_commit(export, _git_members(members))
            if not hand_in.submitted:
                hand_in.concerns.append("The time of its last commit cannot be read, so no late penalty is taken.")
        hand_ins.append(hand_in)
    return hand_ins


def _git_members(members: list[Member]) -> list[Member]:
    return [member for member in contents(members) if member.name.startswith(".git/")]


def _assignment_prefix(clones: list[str], folder: str) -> str:
    slug = folder.removesuffix("submissions")
    if slug.endswith("-") and any(name.startswith(slug) for name in clones):
        return slug
    shared = os.path.commonprefix(clones)
    return shared[: shared.rfind("-") + 1]


def _last_commit(export: Archive, git_members: list[Member]) -> datetime | None:
    if not (git := shutil.which("git")):
        raise UsageError("The late policy needs the times of the clones' commits, but git is not installed.")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _copy_history(export, git_members, Path(scratch))
            command = [git, "--git-dir=.git", "log", "--no-show-signature", "--max-count=50", "--format=%ct %an"]
            # GIT_DIR and its like would lead git to another repository.
            environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
            log = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=_SECONDS).stdout
            commits = [line.partition(" ") for line in log.decode(errors="replace").splitlines()]
            seconds = [time for time, _, author in commits if author != _BOT] or [time for time, _, _ in commits]
            return datetime.fromtimestamp(int(seconds[0]), timezone.utc) if seconds else None
        except (*DAMAGE, OSError, subprocess.TimeoutExpired):
            return None


def _copy_history(export: Archive, git_members: list[Member], scratch: Path) -> None:
    """Make a repository of our own, with the clone's commits and nothing else of it."""
    if git_members and isinstance(folder := git_members[0].source, str):  # on disk, .git is listed as if empty
        export = Archive(Path(folder))
        git_members = [member._replace(name=f".git/{member.name}") for member in export.members()]
    history = [member for member in git_members if _HISTORY.fullmatch(member.name) and not member.flaw]
    if sum(member.size for member in history) > _MAX_HISTORY_BYTES:
        return
    for name in ("refs", "objects"):
        (scratch / ".git" / name).mkdir(parents=True)
    for member in (member for member in history if not member.name.endswith("/")):
        (scratch / member.name).parent.mkdir(parents=True, exist_ok=True)
        with export.open(member) as source, (scratch / member.name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
