"""Reads one submission's files into memory, without their clutter and within the size limits."""

import bz2
import contextlib
import gzip
import io
import lzma
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, islice
from typing import IO, Any

from autograder.runtime.errors import GraderFault
from autograder.runtime.loading.cells import Unreadable as Unreadable
from autograder.runtime.submission.archive import CLUTTER, DAMAGE, Archive, Member, TarArchive
from autograder.runtime.text import points, printable

MAX_FILES = 5000
MAX_ZIP_DEPTH = 3
_MAX_LISTED = 200_000  # files, clutter included
_MAX_NAME = 1000
_ZIP_SLACK = 5  # inner archives may come to this many times the limit, because most of one may prove to be clutter
_ARCHIVE = re.compile(r".*\.(zip|tar|tgz|tbz2|txz|tar[^./]*\.(gz|bz2|xz))", re.I | re.S)
_UNSUPPORTED = (".7z", ".rar")
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}  # by a file's first two bytes
_HANDOUT_FOLDERS = ("checks/", "autograder/")  # beside check.py
_ENVIRONMENT_FOLDER = re.compile(r"(.*/|)(pyvenv\.cfg$|conda-meta/)")


class FileReader:
    """`ignored` are paths, such as data/digits.csv, whose copies in the submission are not needed.

    With `skips_large`, the files that do not fit are left out, where otherwise the whole submission is refused.
    """

    def __init__(self, limit_mb: float, ignored: Collection[str] = (), skips_large: bool = False) -> None:
        self.files: dict[str, bytes] = {}
        self.copies: dict[str, tuple[str, int]] = {}  # path -> which of `ignored` it is, and its size
        self.notes: list[str] = []
        self.problem = ""  # why reading stopped short, for a caller that carries on with what was read
        self._limit_mb, self._room, self._count = limit_mb, limit_mb * 2**20, 0
        self._archive_room = self._room * _ZIP_SLACK
        self._ignored, self._skips_large = ignored, skips_large

    def read(self, archive: Archive, members: Iterable[Member]) -> None:
        """Damage to a student's own archive is noted. Damage to `archive` is not their doing, and is raised."""
        self._add_all(archive, members, "", 0)
        if len(self.files) == 1 and _is_archive(next(iter(self.files.values()))):  # by another name
            name, data = self.files.popitem()
            self._add_archive(io.BytesIO(data), name, "", 1)

    def _add_all(self, archive: Archive, members: Iterable[Member], prefix: str, depth: int) -> None:
        if len(listed := list(islice(members, _MAX_LISTED))) == _MAX_LISTED:
            raise self._too_large()
        kept = _without_clutter(listed)
        if self._skips_large:  # code first, and then whatever still fits
            kept.sort(key=lambda member: (not member.name.endswith((".py", ".ipynb")), member.size))
        for member in kept:
            name = prefix + printable(member.name)
            if self._skips_large and (member.size > self._room or self._count >= MAX_FILES):
                self.notes.append(f"Left out {name} and any larger files: hand in at most {self._limits}.")
                break
            self._add(archive, member, name, prefix if len(kept) == 1 else f"{name}/", depth)

    def _add(self, archive: Archive, member: Member, name: str, inner_prefix: str, depth: int) -> None:
        original = next((path for path in self._ignored if f"/{name}".endswith(f"/{path}")), None)
        self._spend(files=1)
        if member.flaw:
            self.notes.append(f"Ignored {name}, which {member.flaw}.")
        elif original:
            self.copies[name] = original, member.size
        elif name.lower().endswith(_UNSUPPORTED):
            self.notes.append(f"{name} is a kind of archive that cannot be opened here. Make a zip.")
        elif not _ARCHIVE.fullmatch(name):
            self._spend(size=member.size)
            with archive.open(member) as file:
                self.files[name] = file.read(member.size + 1)  # a zip may understate what an entry expands to
        elif self._skips_large and depth == 0:
            pass  # in a student's own folder, an archive is the handout, a data set or an earlier hand-in
        elif depth == MAX_ZIP_DEPTH:
            self.notes.append(f"{name} was not opened, since archives may be nested only {MAX_ZIP_DEPTH} deep.")
        else:
            with archive.open(member) as file, self._seekable(file, isinstance(member.source, str)) as whole:
                self._add_archive(whole, name, inner_prefix, depth + 1)

    def _add_archive(self, file: IO[bytes], name: str, prefix: str, depth: int) -> None:
        try:
            with self._opened(file) as archive:
                self._add_all(archive, archive.members(), prefix, depth)
        except (*DAMAGE, OSError, lzma.LZMAError):
            self.notes.append(f"{name} is damaged, encrypted or not an ordinary archive. Zip your files again.")

    @contextlib.contextmanager
    def _opened(self, file: IO[bytes]) -> Iterator[Archive]:
        start = file.read(262)
        file.seek(0)
        if library := _DECOMPRESSORS.get(start[:2]):
            with library.open(file) as stream, self._seekable(stream, False) as tar:
                yield TarArchive(tar)
        else:
            yield TarArchive(file) if _is_tar(start) else Archive(file)

    @contextlib.contextmanager
    def _seekable(self, file: IO[bytes], is_on_disk: bool) -> Iterator[IO[bytes]]:
        """Reading an archive jumps about in it, which is slow in one that is being decompressed."""
        if is_on_disk:
            yield file
            return
        with _our_disk():
            copy = tempfile.TemporaryFile()  # noqa: SIM115
        with copy:
            while chunk := file.read(2**20):
                self._archive_room -= len(chunk)
                if self._archive_room < 0:
                    raise self._too_large()
                with _our_disk():
                    copy.write(chunk)
                    copy.flush()
            copy.seek(0)
            yield copy

    def _spend(self, size: float = 0, files: int = 0) -> None:
        self._room -= size
        self._count += files
        if self._room < 0 or self._count > MAX_FILES:
            raise self._too_large()

    @property
    def _limits(self) -> str:
        return f"{points(self._limit_mb)} MB and {MAX_FILES} files"

    def _too_large(self) -> Unreadable:
        return Unreadable(
            f"The submission is larger than the limit of {self._limits}. "
            "Submit only your code, and clear a notebook's outputs."
        )


@contextlib.contextmanager
def _our_disk() -> Iterator[None]:
    """A full temporary folder must not pass for damage to the student's archive."""
    try:
        yield
    except OSError as error:
        raise GraderFault(
            f"The temporary folder {tempfile.gettempdir()} cannot be written: {error.strerror}."
        ) from error


def _is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ")) or _is_tar(data)


def _is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def _without_clutter(members: list[Member]) -> list[Member]:
    by_name = {member.name: member for member in members if len(member.name) < _MAX_NAME}
    checkers = [name.removesuffix("check.py") for name in by_name if f"/{name}".endswith("/check.py")]
    handouts = {folder + inner for folder in checkers for inner in _HANDOUT_FOLDERS}
    environments = {found[1] for found in map(_ENVIRONMENT_FOLDER.match, by_name) if found}

    def is_work(name: str) -> bool:
        *parts, file = name.split("/")
        folders = list(accumulate((f"{part}/" for part in parts), initial=""))
        # A student may have made an environment in their own folder, so the files at its top stay.
        return bool(file) and handouts.isdisjoint(folders) and environments.isdisjoint(folders[:-1])

    return [by_name[name] for name in sorted(by_name) if not CLUTTER.search(name) and is_work(name)]
