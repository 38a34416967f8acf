"""CSV files, as people and spreadsheets save them, and as we write them."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from autograder.runtime.errors import UsageError
from autograder.runtime.text import bare_words, decode, points, printable

MAX_MB = 20
_LINES_ABOVE_THE_HEADER = 30  # such as a title, or Excel's "sep=" line
_SEPARATORS = "\t,;|"  # a lone column is read with the first, so "Lee, Sam" needs no quotes there
_FORMULA = re.compile(r"\s*[=+@-].|\t", re.S)


class Verbatim(str):
    """A cell that is written as it is, even if it starts as a formula does."""


Row = Iterable[str | float | None]


class Sheet(NamedTuple):
    header_line: int
    headings: list[str]  # as `bare_words` spells them
    rows: list[tuple[int, dict[str, str]]]  # each with its line, and none of them blank


def read_sheet(path: Path, known: Collection[str], example: str) -> Sheet:
    """The header is the line with the most of the `known` headings. Errors show `example` as a header."""
    lines = io.StringIO(_text(path)).readlines()
    guesses = [(above, sep) for above in range(min(len(lines), _LINES_ABOVE_THE_HEADER)) for sep in _SEPARATORS]
    counts = [sum(bare_words(cell) in known for cell in lines[above].split(sep)) for above, sep in guesses]
    if not any(counts):
        raise UsageError(f"{path}:1: there is no header. Start the file with the line {example}")
    above, separator = guesses[counts.index(max(counts))]
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    try:
        headings = [bare_words(cell) for cell in next(reader)]
        for name in headings:
            if name in known and headings.count(name) > 1:
                raise csv.Error(f"the column {name!r} is there twice. Remove one")
        for cells in ([cell.strip() for cell in row] for row in reader):
            if any(cell for cell, name in zip(cells, headings + [""] * len(cells)) if not name):
                raise csv.Error("a cell is under no heading. Put quotes around text that holds the separator")
            is_header_again = [bare_words(cell) for cell in cells] == headings
            if any(cells) and not is_header_again:
                rows.append((above + reader.line_num, dict(zip(headings, cells))))
    except csv.Error as error:
        raise UsageError(f"{path}:{above + reader.line_num}: {error}.") from None
    return Sheet(above + 1, headings, rows)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_MB * 2**20 + 1)
    if len(data) > MAX_MB * 2**20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MB} MB. Remove the columns that are not needed.")
    if unreadable := re.search("[\ufffd\0]", text := decode(data)):
        line = text.count("\n", 0, unreadable.start()) + 1
        raise UsageError(f"{path}:{line}: this is not UTF-8 text. In Excel, save the file as CSV UTF-8.")
    return text


def for_people(rows: Iterable[Row]) -> bytes:
    return _csv(rows).encode("utf-8-sig")  # Excel takes a file without the mark for its local code page


def for_platform(rows: Iterable[Row]) -> bytes:
    return _csv(rows).encode()


def _csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else points(value)
    would_run = _FORMULA.match(value) and not isinstance(value, Verbatim)
    return ("'" if would_run else "") + printable(value)
