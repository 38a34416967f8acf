"""Lists and opens the files in a folder, a zip or a tar alike: a student's submission, or a class's export."""

import contextlib
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, NamedTuple

# What a bad archive raises.
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)
CLUTTER = re.compile(r"(^|/)(\.[^/.]|(__MACOSX|__pycache__|site-packages|node_modules)(/|$))")
ODDLY_COMPRESSED = "is compressed in an unusual way. Make an ordinary zip"
_LINK = "is a link or not an ordinary file"


class Member(NamedTuple):
    name: str  # with / between folders, and after an empty one
    source: str | int  # its path, or its place in the zip
    size: int = 0
    flaw: str = ""  # why it must not be opened


class Archive:
    def __init__(self, source: Path | IO[bytes]) -> None:
        self.source = source
        self._zips: dict[int, zipfile.ZipFile] = {}  # by process, since forks would share their position in the file

    def members(self, without: Collection[Path] = ()) -> Iterator[Member]:
        """Links are not followed, and a folder of clutter is listed as empty."""
        if isinstance(self.source, Path) and self.source.is_dir():
            return _walk(self.source.resolve(), {str(path.resolve()) for path in without})
        return (_zipped(number, info) for number, info in enumerate(self._zip().infolist()))

    def open(self, member: Member) -> IO[bytes]:
        if isinstance(member.source, str):
            return open(member.source, "rb")
        return self._zip().open(self._zip().infolist()[member.source])

    def _zip(self) -> zipfile.ZipFile:
        if os.getpid() not in self._zips:
            self._zips[os.getpid()] = zipfile.ZipFile(self.source)
        return self._zips[os.getpid()]


class TarArchive(Archive):
    """An uncompressed one, which can be read in any order."""

    def __init__(self, source: IO[bytes]) -> None:
        super().__init__(source)
        self._tar = tarfile.open(fileobj=source, mode="r:")  # noqa: SIM115  (it owns no file)
        self._entries: list[tarfile.TarInfo] = []

    def members(self, without: Collection[Path] = ()) -> Iterator[Member]:
        for entry in self._tar:
            if not entry.isdir():
                self._entries.append(entry)
                yield _packed(entry.name, len(self._entries) - 1, entry.size, "" if entry.isfile() else _LINK)

    def open(self, member: Member) -> IO[bytes]:
        file = self._tar.extractfile(self._entries[int(member.source)])
        assert file, "a member with a flaw is never opened"
        return file


def on_disk(name: str, path: str) -> Member:
    status = os.lstat(path)
    return Member(name, path, status.st_size, "" if stat.S_ISREG(status.st_mode) else _LINK)


def _walk(root: Path, without: set[str]) -> Iterator[Member]:
    pending = [(str(root), "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            found = [] if CLUTTER.search(prefix) else [e for e in os.scandir(folder) if e.path not in without]
        except OSError:  # opening it fails again, later, for this student alone
            yield Member(f"{prefix}unreadable", folder)
            continue
        if prefix and not found:
            yield Member(prefix, folder)
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, f"{prefix}{entry.name}/"))
            else:
                yield on_disk(prefix + entry.name, entry.path)


def _zipped(number: int, info: zipfile.ZipInfo) -> Member:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without setting the flag that says so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    flaw = ""
    if stat.S_ISLNK(info.external_attr >> 16):
        flaw = _LINK
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others cannot be stopped midway
        flaw = ODDLY_COMPRESSED
    return _packed(name, number, info.file_size, flaw)


def _packed(name: str, number: int, size: int, flaw: str) -> Member:
    name = re.sub(r"(?<![^/])\./|(?<=/)/", "", name)
    inside = re.sub(r"(?<![^/])(\.\.|[A-Za-z]:)(?![^/])|^(?=/)|^[A-Za-z]:", "(outside)", name)
    return Member(inside, number, size, flaw if inside == name else "points outside the zip")
