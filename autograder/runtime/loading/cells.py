"""Reads the code out of a submitted .py file or notebook."""

import codecs
import contextlib
import importlib.util
import re

import msgspec

from autograder.runtime.model.source import Cell
from autograder.runtime.text import decode

MAX_CODE_MB = 2
_MAX_TEXT = 5 * MAX_CODE_MB * 2**20  # bytes: over that limit in any encoding
_CODING_LINE = re.compile(rb"(?:.*\n)?[ \t\f]*#.*coding[:=]")
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.I)


class Unreadable(Exception):
    """Why a submission, or one of its files, cannot be graded, in words for the student."""


class _NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):  # outputs and metadata are skipped unread
    cells: list[_NotebookCell]


def read_cells(name: str, data: bytes) -> list[Cell]:
    """The cells' `file` is `name`."""
    text = _text_of(data[:_MAX_TEXT])  # as text, a notebook's large outputs could take four times the memory
    if _WEB_PAGE.match(text):
        raise Unreadable(f"{name} is a web page, as from an export to HTML. Submit the notebook or .py file itself.")
    if text.strip() and (name.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"', text)):
        cells = _notebook_cells(name, data.removeprefix(codecs.BOM_UTF8) if len(data) > _MAX_TEXT else text)
    elif ("\0" in text and "def " not in text) or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable(f"{name} is not a text file of Python code.")
    else:
        cells = [Cell(name, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE_MB * 2**20:
        raise Unreadable(f"{name} holds more than the limit of {MAX_CODE_MB} MB of code.")
    return cells


def as_notebook(cells: list[Cell]) -> bytes:
    """A notebook with only these cells' code, under the same numbers."""
    texts = {cell.number: cell.text for cell in cells}
    numbers = range(1, max((cell.number or 0 for cell in cells), default=0) + 1)
    return msgspec.json.encode(_Notebook([_NotebookCell("code", texts.get(number, "")) for number in numbers]))


def _text_of(data: bytes) -> str:
    if _CODING_LINE.match(data):
        with contextlib.suppress(SyntaxError, ValueError, LookupError):  # an editor saved it in another encoding
            return importlib.util.decode_source(data)
    return decode(data)


def _notebook_cells(name: str, content: bytes | str) -> list[Cell]:
    try:
        notebook = msgspec.json.decode(content, type=_Notebook)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise Unreadable(f"{name} is not a notebook that can be read ({error}). Save it again from Jupyter.") from None
    return [
        Cell(name, "".join(cell.source).replace("\r\n", "\n"), number)
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    ]
