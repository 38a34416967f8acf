"""The output folder. A journal of digests tells the files that we wrote from anyone else's, edits to ours included."""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from autograder.runtime import storage
from autograder.runtime.errors import UsageError

_CACHED_OR_DRAFT = re.compile(r"[0-9a-f]{32}|\.\d+\.draft")


class Output:
    def __init__(self, root: Path) -> None:
        self.root, self._state = root, root / ".autograder"
        self.cache, self._drafts = self._state / "cache", self._state / "scratch"
        self._journal = self._state / "written"
        self._ours: set[str] = set()

    @contextlib.contextmanager
    def claimed(self, assignment: str, names: list[str], say: Callable[[str], None]) -> Iterator[None]:
        """Hold the folder for one run, which will write `names`."""
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        self.cache.mkdir(parents=True, exist_ok=True)
        with (self._state / "assignment").open("a+", encoding="utf-8") as lock:
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    say(f"Waiting for another run to finish with {self.root}.")
                    fcntl.flock(lock, fcntl.LOCK_EX)  # forks inherit it, so those of a killed run are waited for too
            lock.seek(0)
            if (owner := lock.read()) not in ("", assignment):
                raise UsageError(f"{self.root} holds the grades of {owner}. Choose another --out.")
            print("" if owner else assignment, end="", file=lock, flush=True)
            self._journal.touch()
            self._ours = set(self._journal.read_text(encoding="utf-8", errors="replace").split("\n"))
            for name in names:
                self._current(name)
            self._drafts.mkdir(exist_ok=True)
            _remove_ours(self._drafts)
            yield

    def write(self, name: str, data: bytes) -> None:
        """The journal comes first, so that a killed run still knows its files."""
        if self._current(name) != (line := _line(name, data)):
            with self._journal.open("ab") as journal:
                journal.write(f"\n{line}".encode())
            self._ours.add(line)
            storage.write(self.root / name, data, self._drafts)

    def keep_only(self, names: set[str], cached: set[str]) -> None:
        """Remove what earlier runs wrote and this one did not, such as the page of a submission since replaced."""
        lines = self._journal.read_text(encoding="utf-8", errors="replace").split("\n")
        self._ours, kept = set(lines), []
        for name in {line.partition(" ")[2] for line in lines} - {""}:
            with contextlib.suppress(UsageError):
                if (line := self._current(name)) and name in names:
                    kept.append(line)
                elif line:
                    (self.root / name).unlink()
        storage.write(self._journal, "\n".join(kept))
        _remove_ours(self.cache, kept=cached)

    def _current(self, name: str) -> str:
        """The journal's line for the file that is there now, if any."""
        if not os.path.lexists(path := self.root / name):
            return ""
        if path.is_symlink() or not path.is_file() or (line := _line(name, path.read_bytes())) not in self._ours:
            raise UsageError(
                f"{path} was written or changed by someone else, so it is left alone. Move it, or choose another --out."
            )
        return line


def _remove_ours(folder: Path, kept: Collection[str] = ()) -> None:
    for name in os.listdir(folder):
        if _CACHED_OR_DRAFT.fullmatch(name) and name not in kept:
            (folder / name).unlink()


def overrides_digest(root: Path) -> str:
    """Lets `review` tell that overrides.csv was edited after the run that applied it."""
    sheet = root / "overrides.csv"
    return _line(sheet.name, sheet.read_bytes()) if sheet.is_file() else ""


def _line(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:32]} {name}"
