"""Students' code on a page: highlighted, and cut down to the part that a failure is about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from autograder.runtime.model.result import CheckResult
from autograder.runtime.model.source import Cell, Location
from autograder.runtime.model.status import Status
from autograder.runtime.text import printable

_CLASSES = {
    Keyword: "k",
    Operator.Word: "k",
    String: "s",
    Number: "m",
    Comment: "c",
    Name.Function: "f",
    Name.Class: "f",
}
_MAX_HIGHLIGHTED = 100_000  # characters. More, or a very long line, is shown plain: the lexer would take too long
_MAX_LINE = 1000
_REACH = 10  # lines of an excerpt, on each side of the one that it is about
_DEFINITION = re.compile(r"([ \t]*)(?:def|class)[ \t]+(\w+)")
_DOCSTRING = re.compile(r':\n[ \t]*r?"""[^\n]*\n(.*?)"""', re.S)


class Excerpt(NamedTuple):
    place: str
    lines: list[tuple[int, Markup]]  # numbered, or with 0 where some are left out
    marked: int | None = None


@lru_cache(maxsize=1024)
def highlighted(source: str) -> list[Markup]:
    """The HTML of each line."""
    plain = [printable(line, _MAX_LINE) for line in source.split("\n")]
    if len(source) > _MAX_HIGHLIGHTED:
        return [escape(line) for line in plain]
    lines = [""]
    for _, token, text in PythonLexer().get_tokens_unprocessed("\n".join(plain)):
        kind = _class_of(token)
        for number, piece in enumerate(str(escape(text)).split("\n")):
            if number:
                lines.append("")
            lines[-1] += f'<span class="{kind}">{piece}</span>' if kind and piece else piece
    return [Markup(line) for line in lines]


@lru_cache
def _class_of(token: tuple[str, ...]) -> str:
    return next((name for family, name in _CLASSES.items() if token[: len(family)] == family), "")


def quoted(location: Location, code: str) -> Excerpt:
    return Excerpt(str(location), [(location.line, highlighted(code)[0])])


def place_of(entry: CheckResult, cells: Sequence[Cell]) -> tuple[Cell, int, bool] | None:
    """The cell and line that a failure belongs at, and whether that line is at fault or only begins the definition."""
    traced = [frame.location for frame in reversed(entry.frames)]
    for location in [entry.where.location, *traced] if entry.where else traced:
        cell = cell_at(location, cells)
        if cell and 0 < location.line <= cell.text.count("\n") + 1:
            return cell, location.line, True
    return _definition(entry.subject, cells)


def cell_at(location: Location, cells: Sequence[Cell]) -> Cell | None:
    """A location may name a file without the folders that it was submitted in."""
    numbered = [cell for cell in cells if cell.number == location.cell]
    exact = (cell for cell in numbered if cell.file == location.file)
    return next(exact, None) or next((cell for cell in numbered if cell.file.endswith(f"/{location.file}")), None)


def excerpt_for(entry: CheckResult, cells: Sequence[Cell]) -> Excerpt | None:
    """The definition that a failure is in, without its docstring."""
    found = None if entry.status is Status.UNFINISHED else place_of(entry, cells)
    if not found:
        return None
    cell, line, is_exact = found
    lines = cell.text.split("\n")
    first, last = _span(lines, line)
    source = "\n".join(lines[first - 1 : last])
    numbered = list(enumerate(highlighted(source), first))
    if docstring := _DOCSTRING.search(source):
        start, end = (first + source.count("\n", 0, index) for index in (docstring.start() + 2, docstring.end()))
        if not start <= line <= end:
            numbered[start - first : end - first + 1] = [(0, Markup("    ⋯"))]
    middle = next(index for index, (number, _) in enumerate(numbered) if number == line)
    start = max(0, middle - _REACH)
    return Excerpt(printable(cell.filename), numbered[start : start + 2 * _REACH + 1], line if is_exact else None)


def _definition(subject: str, cells: Sequence[Cell]) -> tuple[Cell, int, bool] | None:
    """Where "sigmoid", "Tensor.exp" or "layers.affine" is last defined. By its text, as it may not parse."""
    *owners, name = subject.split(".")
    found: list[tuple[bool, Cell, int]] = []
    for cell in cells:
        if name in cell.text:
            owner = module = cell.file.rpartition("/")[2].partition(".")[0]
            for number, line in enumerate(cell.text.split("\n"), 1):
                if match := _DEFINITION.match(line):
                    if match[2] == name and (owners or not match[1]):
                        found.append((owners[-1:] == [owner if match[1] else module], cell, number))
                    owner = owner if match[1] else match[2]
    if not found:
        return None
    _, cell, number = max(reversed(found), key=lambda candidate: candidate[0])
    return cell, number, False


def _span(lines: list[str], line: int) -> tuple[int, int]:
    """The first and last line of the definition around `line`, or else of its near neighbours."""
    for first in range(line, max(line - 200, 0), -1):
        if match := _DEFINITION.match(lines[first - 1]):
            last = first
            for number, text in enumerate(lines[first : first + 400], first + 1):
                if text.strip() and not text.startswith((f"{match[1]} ", f"{match[1]}\t", f"{match[1]})", "#")):
                    break
                last = number if text.strip() and not text.startswith("#") else last
            if last >= line:
                return first, last
    return max(line - 2, 1), min(line + 2, len(lines))
