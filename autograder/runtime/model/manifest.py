"""The list of a bundle's files with their checksums, by which damage is told from a student's error."""

import time
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from autograder.runtime.errors import DamagedBundle

MANIFEST_FILE = "hidden/manifest.json"
_CLOCK_SLACK = 2  # seconds by which a file's time may lag


class Manifest:
    """Raises `DamagedBundle` if the bundle at `root` has none."""

    def __init__(self, root: Path) -> None:
        self._root, self._intact_at = root, 0.0
        try:
            self._checksums = msgspec.json.decode((root / MANIFEST_FILE).read_bytes(), type=dict[str, int])
        except (OSError, msgspec.MsgspecError):
            raise DamagedBundle(MANIFEST_FILE) from None

    def verify(self) -> None:
        """Raise `DamagedBundle` unless all is as it was built. A later call reads only the files touched since."""
        now = time.time()
        for name, checksum in self._checksums.items():
            path = self._root / name
            try:
                is_intact = path.stat().st_ctime < self._intact_at or zlib.crc32(path.read_bytes()) == checksum
            except OSError:
                is_intact = False
            if not is_intact:
                raise DamagedBundle(name)
        self._intact_at = now - _CLOCK_SLACK


def write_manifest(root: Path, names: Iterable[str]) -> None:
    checksums = {name: zlib.crc32((root / name).read_bytes()) for name in sorted(names)}
    (root / MANIFEST_FILE).write_bytes(msgspec.json.encode(checksums))
