"""The cluster's workers, as the command knows them: each one that turns up gets the bundle, and must prove fit."""

import concurrent.futures
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from autograder.executors.cluster import versions
from autograder.executors.cluster.scheduler import Call, Scheduler
from autograder.runtime.errors import UsageError
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.text import listing

LOOK_SECONDS = 0.5  # between looks at who has come and gone
_SECONDS_TO_JOIN = 3  # for which unfit workers alone do not stop the command, as others may be starting
_SECONDS_TO_RETURN = 60  # the same, once there has been a fit one
_SECONDS_TO_CLOSE = 5


@dataclass(eq=False)
class Member:
    address: str
    threads: int
    opening: Call
    is_fit: bool = False
    flaw: str = ""  # why it grades nothing. With neither, it is still rehearsing

    @property
    def host(self) -> str | None:
        return urlsplit(self.address).hostname

    @property
    def station(self) -> str:
        return str(self.opening.future.key)


class Members:
    def __init__(self, scheduler: Scheduler, bundle: Bundle, secrets: list[Path], say: Callable[[str], None]) -> None:
        self._scheduler, self._say = scheduler, say
        # A worker that happens to see these paths must prove that student code does not.
        secret_paths = [str(path.resolve()) for path in secrets]
        self._briefing = versions.needed_by(bundle), secret_paths, scheduler.share(_packed(bundle))
        self._known: dict[str, Member] = {}
        self._looked_at, self._hopeful_at = 0.0, time.monotonic()
        self._has_had_fit = self._is_deserted = False
        self._told: set[str] = set()  # the addresses whose flaw has been reported

    @property
    def fit(self) -> list[Member]:
        return [member for member in self._known.values() if member.is_fit]

    def wait_for_one(self) -> None:
        self.refresh()
        while not self.fit:
            time.sleep(LOOK_SECONDS / 10)
            self.refresh()

    def refresh(self) -> None:
        """Cheap enough to call at every turn. Raises once no worker is fit, or likely to be."""
        if time.monotonic() - self._looked_at > LOOK_SECONDS:
            self._look()
            self._looked_at = time.monotonic()
        for member in self._known.values():
            if not (member.is_fit or member.flaw) and member.opening.answer.done():
                member.flaw = _flaw(member.opening)
                member.is_fit = not member.flaw
                self._has_had_fit |= member.is_fit
        self._report_flaws()

    def dismiss(self, member: Member) -> None:
        """If its worker is still there, the next look starts afresh with it."""
        member.is_fit = False
        if self._known.get(member.address) is member:
            del self._known[member.address]
            member.opening.abandon()

    def close(self) -> None:
        """Stations also close by themselves soon after the command is gone. This sees to it before."""
        closing = [self._scheduler.call(each.address, "close_station", each.station) for each in self.fit]
        concurrent.futures.wait([call.answer for call in closing], _SECONDS_TO_CLOSE)

    def _look(self) -> None:
        present = self._scheduler.workers()
        for address in self._known.keys() - present.keys():
            self.dismiss(self._known[address])
        for address in present.keys() - self._known.keys():
            opening = self._scheduler.call(address, "open_station", *self._briefing)
            self._known[address] = Member(address, present[address], opening)
        if not present and not self._is_deserted:
            self._say(f"Waiting for a worker to join {self._scheduler.address}. Ctrl-C stops, and loses nothing.")
        self._is_deserted = not present

    def _report_flaws(self) -> None:
        unfit = [member for member in self._known.values() if member.flaw]
        if len(unfit) < len(self._known) or not unfit:
            self._hopeful_at = time.monotonic()
        elif time.monotonic() - self._hopeful_at > (_SECONDS_TO_RETURN if self._has_had_fit else _SECONDS_TO_JOIN):
            reasons = "".join(f"\n{line}" for line in _by_flaw(unfit))
            raise UsageError(f"No worker of {self._scheduler.address} is fit to grade.{reasons}")
        if self._has_had_fit:
            for line in _by_flaw([member for member in unfit if member.address not in self._told]):
                self._say(line)
            self._told.update(member.address for member in unfit)


def _by_flaw(unfit: list[Member]) -> list[str]:
    addresses: dict[str, list[str]] = {}
    for member in unfit:
        addresses.setdefault(member.flaw, []).append(member.address)
    return [f"Nothing is graded on {listing(sorted(alike))}. {flaw}" for flaw, alike in addresses.items()]


def _flaw(opening: Call) -> str:
    try:
        return str(opening.answer.result())
    except ImportError as error:
        return f"It lacks this version of nn-autograder, or a library: {error}."
    except Exception as error:
        return f"It could not start grading: {error!r}."


def _packed(bundle: Bundle) -> bytes:
    paths = [path for path in bundle.root.rglob("*") if path.is_file() and path.parent.name != "__pycache__"]
    return pickle.dumps({path.relative_to(bundle.root).as_posix(): path.read_bytes() for path in paths})
