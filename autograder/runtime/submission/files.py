"""Reads one submission's files into memory, without their clutter and within the size limits."""

import contextlib
import io
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, islice
from typing import IO

from autograder.runtime.submission.archive import CLUTTER, DAMAGE, Archive, Member
from autograder.runtime.text import points, printable

MAX_FILES = 5000
MAX_ZIP_DEPTH = 3
_MAX_LISTED = 200_000  # files, clutter included
_MAX_NAME = 1000
_ZIP_SLACK = 5  # inner zips may come to this many times the limit, because most of one may prove to be clutter
_HANDOUT_FOLDER = re.compile(r"(.+/)(public\.bin|pytest_plugin\.py)$")  # its checks, and this package
_ENVIRONMENT_FOLDER = re.compile(r"(.*/|)(pyvenv\.cfg$|conda-meta/)")


class Unreadable(Exception):
    """Why a submission cannot be graded, in words for the student."""


class FileReader:
    """`ignored` are paths, such as data/digits.csv, whose copies in the submission are not needed."""

    def __init__(self, limit_mb: float, ignored: Collection[str] = ()) -> None:
        self.files: dict[str, bytes] = {}
        self.copies: dict[str, tuple[str, int]] = {}  # path -> which of `ignored` it is, and its size
        self.notes: list[str] = []
        self._limit_mb, self._room, self._count = limit_mb, limit_mb * 2**20, 0
        self._zip_room = self._room * _ZIP_SLACK
        self._ignored = ignored

    def read(self, archive: Archive, members: Iterable[Member]) -> None:
        """Damage to a student's own zip is noted. Damage to `archive` is not their doing, and is raised."""
        self._add_all(archive, members, "", 0)
        if len(self.files) == 1 and next(iter(self.files.values())).startswith(b"PK\3\4"):  # a zip by another name
            name, data = self.files.popitem()
            self._add_zip(io.BytesIO(data), name, "", 1)

    def _add_all(self, archive: Archive, members: Iterable[Member], prefix: str, depth: int) -> None:
        if len(listed := list(islice(members, _MAX_LISTED))) == _MAX_LISTED:
            raise self._too_large()
        kept = _without_clutter(listed)
        for member in kept:
            name = prefix + printable(member.name)
            original = next((path for path in self._ignored if f"/{name}".endswith(f"/{path}")), None)
            self._spend(files=1)
            if member.flaw:
                self.notes.append(f"Ignored {name}, which {member.flaw}.")
            elif original:
                self.copies[name] = original, member.size
            elif not name.lower().endswith(".zip"):
                self._spend(size=member.size)
                with archive.open(member) as file:
                    self.files[name] = file.read(member.size + 1)  # a zip may understate what an entry expands to
            elif depth < MAX_ZIP_DEPTH:
                with self._on_disk(archive, member) as file:
                    self._add_zip(file, name, prefix if len(kept) == 1 else f"{name}/", depth + 1)

    def _add_zip(self, file: IO[bytes], name: str, prefix: str, depth: int) -> None:
        try:
            archive = Archive(file)
            self._add_all(archive, archive.members(), prefix, depth)
        except (*DAMAGE, OSError):
            self.notes.append(f"{name} is damaged, encrypted or not an ordinary zip. Zip your files again.")

    @contextlib.contextmanager
    def _on_disk(self, archive: Archive, member: Member) -> Iterator[IO[bytes]]:
        """Reading a zip jumps about in it, which is slow inside another."""
        with archive.open(member) as file:
            if isinstance(member.source, str):
                yield file
                return
            self._zip_room -= member.size
            if self._zip_room < 0:
                raise self._too_large()
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy

    def _spend(self, size: float = 0, files: int = 0) -> None:
        self._room -= size
        self._count += files
        if self._room < 0 or self._count > MAX_FILES:
            raise self._too_large()

    def _too_large(self) -> Unreadable:
        return Unreadable(
            f"The submission is larger than the limit of {points(self._limit_mb)} MB and {MAX_FILES} files. "
            "Submit only your code, and clear a notebook's outputs."
        )


def _without_clutter(members: list[Member]) -> list[Member]:
    by_name = {member.name: member for member in members if len(member.name) < _MAX_NAME}
    handouts, environments = (
        {found[1] for found in map(folder.match, by_name) if found} for folder in (_HANDOUT_FOLDER, _ENVIRONMENT_FOLDER)
    )

    def is_work(name: str) -> bool:
        *parts, file = name.split("/")
        folders = list(accumulate((f"{part}/" for part in parts), initial=""))
        # A student may have made an environment in their own folder, so the files at its top stay.
        return bool(file) and handouts.isdisjoint(folders) and environments.isdisjoint(folders[:-1])

    return [by_name[name] for name in sorted(by_name) if not CLUTTER.search(name) and is_work(name)]
