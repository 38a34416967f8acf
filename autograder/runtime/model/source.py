"""Student source, and places in it."""

import re

from msgspec import Struct

_CELL = re.compile(r"(.*), cell (\d{1,9})", re.S)


class Location(Struct, frozen=True, omit_defaults=True):
    """A line of a file or, in a notebook, of one of its cells. Both count from 1."""

    file: str
    line: int
    cell: int | None = None

    @classmethod
    def in_code(cls, filename: str, line: int) -> "Location":
        """From the `co_filename` of compiled student code, which is a `Cell.filename`."""
        found = _CELL.fullmatch(filename)
        return cls(found[1], line, int(found[2])) if found else cls(filename, line)

    def __str__(self) -> str:
        return f"{self.file}, cell {self.cell}, line {self.line}" if self.cell else f"{self.file}, line {self.line}"


class Cell(Struct, frozen=True):
    """A whole source file or, if it has a `number`, one code cell of a notebook."""

    file: str
    text: str
    number: int | None = None

    @property
    def filename(self) -> str:
        """The name that its code is compiled under, and so has in tracebacks and in `linecache`."""
        return f"{self.file}, cell {self.number}" if self.number else self.file

    def location(self, line: int) -> Location:
        return Location(self.file, line, self.number)


class TraceLine(Struct, frozen=True):
    """One line of a traceback through student code."""

    location: Location
    function: str
    code: str = ""

    def __str__(self) -> str:
        return f"{self.location}, in {self.function}" + (f":  {self.code}" if self.code else "")


class Swap(Struct, frozen=True):
    """Source that replaces some of a module's definitions."""

    statements: list[str]
    targets: dict[str, str]  # "sigmoid" or "Tensor.exp" -> the expression that gives its replacement
    extras: dict[str, str] = {}  # likewise, but added only where the module has nothing of that name
    shared: list[str] = []  # names that the replacements take from the module
    module: str = ""  # its path from `student`, where there are several
    stop: int | None = None  # in a master notebook, the one at which it takes effect
