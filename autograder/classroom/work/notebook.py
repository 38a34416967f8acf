"""A submitted notebook, with the outputs and the marks on cells that grading passes over."""

from typing import Any

import msgspec
from msgspec import Struct

from autograder.runtime.text import decode

Text = str | list[str]  # a notebook may hold either


def joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


class CellOutput(Struct, frozen=True):
    output_type: str = ""
    text: Text = ""
    data: dict[str, Any] = {}  # by media type
    ename: str = ""
    evalue: str = ""


class NotebookCell(Struct, frozen=True):
    cell_type: str = "code"
    source: Text = ""
    metadata: dict[str, Any] = {}
    outputs: list[CellOutput] = []
    attachments: dict[str, dict[str, Any]] | None = None  # by name, then by media type

    @property
    def text(self) -> str:
        return joined(self.source).replace("\r\n", "\n")


class _Notebook(Struct):
    cells: list[NotebookCell]


def read_notebook(data: bytes) -> list[NotebookCell] | None:
    """None if `data` is not a notebook."""
    try:
        return msgspec.json.decode(decode(data).encode(errors="replace"), type=_Notebook).cells
    except (msgspec.MsgspecError, RecursionError):
        return None
