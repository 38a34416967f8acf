"""Keeps what student code prints, up to what anyone would read."""

import io
import sys
from typing import Any

MAX_PRINTED = 1_000_000


class Printed(io.StringIO):
    """Standard output that stops keeping text once there is more than anyone would read."""

    @property
    def full(self) -> bool:
        return self.tell() >= MAX_PRINTED

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def take(self) -> str:
        """The text since it was last taken."""
        if text := self.getvalue():
            self.seek(0)
            self.truncate()
        return text

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Code that closes standard output goes on printing, and loses nothing by it."""

    def reconfigure(self, **_: object) -> None:
        pass

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


def print_until_full(*values: Any, **options: Any) -> None:
    # Formatting arrays is what makes prints in a training loop slow, so stop once nobody would read them.
    if options.get("file") or not getattr(sys.stdout, "full", False):
        print(*values, **options)
