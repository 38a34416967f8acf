"""The folder that student code runs in: the only place where it can write."""

import contextlib
import errno
import math
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from autograder.runtime.confinement.accounts import SHARED_FOLDERS
from autograder.runtime.errors import GraderFault

STACK_FILE = "stack"  # beside the folder: where a crashed or stopped worker's traceback goes
MAX_FILE_BYTES = 32 * 2**20
MAX_NEW_BYTES = 64 * 2**20
MAX_NEW_FILES = 1000
# A name that this system cannot store, or that another of the submission's files is in the way of.
_BAD_NAME = {errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT, errno.EEXIST, errno.ENOTDIR, errno.EISDIR}

Contents = dict[str, tuple[int, int, int]]  # path -> size, time of change and inode


class Scratch:
    def __init__(self) -> None:
        home = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        home.chmod(0o711)
        self.path = home / "work"
        self.path.mkdir(0o700)
        self.stack_file = home / STACK_FILE
        self.stack_file.touch(0o600)
        self.tmp_user: int | None = None  # a user whose files in the shared temporary folders count too
        self.least_room = math.inf  # the fewest free bytes that `note_room` has seen
        self._files: Mapping[str, bytes] = {}
        self._filled: Contents | None = {}
        self._remembered: Contents | None = None
        self._made: dict[str, bytes] = {}  # by path: the files that loading wrote

    def fill(self, files: Mapping[str, bytes]) -> None:
        """Leave exactly `files` here. Those that the last submission had too, and left alone, are not written again."""
        try:
            if self.contents() != self._filled or files.keys() != self._files.keys():
                self._empty()
            self._filled = None  # until it is complete
            for name, data in files.items():
                if self._files.get(name) is not data:
                    self._write(name, data)
        except OSError as error:
            raise self.fault(error.strerror) from error
        self._files, self._filled = files, self.contents()

    def forget(self) -> None:
        """Have the next `fill` start from an empty folder."""
        self._files, self._filled = {}, None

    def _write(self, name: str, data: bytes) -> None:
        path = self.path / name
        try:
            if name in self._files:
                path.unlink(missing_ok=True)  # ext4 writes a file to the disk at once if it was emptied first
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (1e9, 1e9))  # so that even an immediate change shows
        except OSError as error:
            if error.errno not in _BAD_NAME or not self.path.is_dir():
                raise

    def remember(self) -> None:
        """Take note of the folder as loading left it."""
        self._remembered, filled = self.contents(), self._filled or {}
        changed = [Path(path) for path, state in (self._remembered or {}).items() if filled.get(path) != state]
        if changed and self.is_overfull():
            self._remembered = None
            return
        try:
            self._made = {str(path): path.read_bytes() for path in changed if _is_plain_file(path)}
        except OSError:
            self._remembered = None

    def restore(self) -> bool:
        """Undo what a check wrote, since loading again may be slow. Returns whether the folder is now as remembered."""
        now, then = self.contents(), self._remembered
        if now is None or then is None or not then.keys() <= now.keys():
            return False
        if now == then:
            return True
        self.note_room()
        for path in now.keys() - then.keys():
            remove(Path(path))
        for path in (path for path in then if now[path] != then[path] and not os.path.isdir(path)):
            if path not in self._made or not _is_plain_file(Path(path)):
                return False
            try:
                Path(path).write_bytes(self._made[path])
                os.utime(path, (1e9, 1e9))
            except OSError:
                return False
        self._remembered = self.contents()
        return self._remembered is not None and self._remembered.keys() == then.keys()

    def note_room(self) -> None:
        """Call before what student code wrote is removed."""
        try:
            if sys.platform == "win32":
                room = shutil.disk_usage(self.path).free
            else:
                disk = os.statvfs(self.path.parent)
                is_out_of_files = disk.f_files and not disk.f_favail
                room = 0 if is_out_of_files else disk.f_bavail * disk.f_frsize
        except OSError as error:
            raise self.fault(error.strerror) from error
        self.least_room = min(self.least_room, room)

    def fault(self, cause: str | None) -> GraderFault:
        return GraderFault(
            f"The temporary folder {self.path.parents[1]} cannot hold the submission's files: {cause}. "
            "Make room there, or set TMPDIR to another folder."
        )

    def contents(self) -> Contents | None:
        """What is here now, or None if that is more than the limits allow or cannot be told."""
        found: Contents = {}
        try:
            entries = [*self._strays(), *_listed(self.path)]
            while entries:
                entry = entries.pop()
                try:
                    status = entry.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                found[entry.path] = (status.st_size, status.st_mtime_ns, status.st_ino)
                if stat.S_ISDIR(status.st_mode):
                    entries += _listed(entry.path)
        except OSError:
            return None
        return found

    def is_overfull(self) -> bool:
        found, filled = self.contents(), self._filled or {}
        if found is None or len(found) > len(filled) + MAX_NEW_FILES:
            return True
        return sum(file[0] for file in found.values()) > sum(file[0] for file in filled.values()) + MAX_NEW_BYTES

    def _strays(self) -> list[os.DirEntry[str]]:
        strays = []
        for folder in filter(os.path.isdir, SHARED_FOLDERS if self.tmp_user else ()):
            for entry in os.scandir(folder):
                with contextlib.suppress(FileNotFoundError):
                    if entry.stat(follow_symlinks=False).st_uid == self.tmp_user:
                        strays.append(entry)
        return strays

    def _empty(self) -> None:
        for entry in [*os.scandir(self.path), *self._strays()]:
            remove(Path(entry.path))
        self._files = {}

    def discard(self) -> None:
        for path in (*(Path(entry.path) for entry in self._strays()), self.path.parent):
            remove(path)


def _listed(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except FileNotFoundError:  # student code has just removed it
        return []


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except (OSError, RecursionError):  # folders made unreadable, or nested deeper than Python recurses
        if os.name == "posix":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", str(path)], capture_output=True)
