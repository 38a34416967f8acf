"""Reads the code out of a submitted .py file or notebook."""

import codecs
import posixpath
import re

import msgspec

from autograder.runtime.model.source import Cell
from autograder.runtime.submission.files import Unreadable
from autograder.runtime.text import decode

MAX_CODE_MB = 2
_MAX_TEXT = 5 * MAX_CODE_MB * 2**20  # bytes: over that limit in any encoding


class _NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):  # outputs and metadata are skipped unread
    cells: list[_NotebookCell]


def read_cells(name: str, data: bytes) -> list[Cell]:
    # As text, a notebook's large outputs could take four times the memory.
    text, place = decode(data[:_MAX_TEXT]), posixpath.basename(name)
    if name.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"', text):
        try:
            whole = data.removeprefix(codecs.BOM_UTF8) if len(data) > _MAX_TEXT else text
            notebook = msgspec.json.decode(whole, type=_Notebook)
        except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            raise Unreadable(
                f"{name} is not a notebook that can be read ({error}). Save it again from Jupyter."
            ) from None
        cells = [
            Cell(place, "".join(cell.source).replace("\r\n", "\n"), number)
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        ]
    elif ("\0" in text and "def " not in text) or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable(f"{name} is not a text file of Python code.")
    else:
        cells = [Cell(place, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE_MB * 2**20:
        raise Unreadable(f"{name} holds more than the limit of {MAX_CODE_MB} MB of code.")
    return cells
