"""Turns stored files and notebook cells into what the templates show."""

import base64
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

from autograder.classroom.store.graded import Store
from autograder.classroom.work.answers import picture_named
from autograder.classroom.work.files import DOCUMENTS, PICTURES, File
from autograder.classroom.work.markup import clean, markdown
from autograder.classroom.work.notebook import CellOutput, NotebookCell, joined, read_notebook
from autograder.runtime.reports.listings import highlighted
from autograder.runtime.text import decode, printable

_MAX_OUTPUT = 5000  # characters of one printed output. The middle of a longer one is cut
_MAX_OUTPUTS = 40  # of one cell
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


class Shown(NamedTuple):
    kind: str  # "cells", "picture", "pdf" or "download"
    cells: list[tuple[int | None, NotebookCell]] = []  # with their numbers, in a notebook


class Shower:
    """For one submission, whose `files` its Markdown may show."""

    def __init__(self, store: Store, files: list[File]) -> None:
        self._store, self._files = store, files

    def file(self, file: File) -> Shown:
        if file.suffix in (*PICTURES, *DOCUMENTS):
            return Shown("picture" if file.suffix in PICTURES else "pdf" if file.suffix == ".pdf" else "download")
        content = self._store.content(file.digest) or b""
        if (file.suffix == ".ipynb" or content.lstrip()[:1] == b"{") and (cells := read_notebook(content)) is not None:
            return Shown("cells", list(enumerate(cells, 1)))
        text = decode(content)
        if "\0" in text[:1000] or len(text) > 2**21:
            return Shown("download")
        return Shown("cells", [(None, NotebookCell("markdown" if file.suffix == ".md" else "code", text))])

    def lines(self, cell: NotebookCell) -> list[Markup]:
        return highlighted(cell.text.rstrip("\n"))

    def prose(self, cell: NotebookCell) -> Markup:
        def address(link: str) -> str | None:
            if link.startswith("attachment:"):
                return _inline_picture((cell.attachments or {}).get(unquote(link.removeprefix("attachment:")), {}))
            found = picture_named(link, self._files)
            return f"/file/{found.digest}{found.suffix}" if found else None

        return markdown(cell.text, address)

    def outputs(self, cell: NotebookCell) -> list[Markup]:
        shown = [self._output(output) for output in cell.outputs[:_MAX_OUTPUTS]]
        left_out = len(cell.outputs) - len(shown)
        return shown + [Markup('<p class="muted">And {} more outputs.</p>').format(left_out)] * bool(left_out)

    def _output(self, output: CellOutput) -> Markup:
        data = output.data
        if picture := _inline_picture(data):
            return Markup('<img alt="Output" src="{}">').format(picture)
        # An interactive plot is all script, and so comes out empty.
        cleaned = clean(joined(data.get("text/html", "")))
        if cleaned.striptags() or " src=" in cleaned:
            return cleaned
        if written := data.get("text/markdown") or data.get("text/latex"):
            return self.prose(NotebookCell("markdown", joined(written)))
        error = f"{output.ename}: {output.evalue}" if output.ename else ""
        text = joined(data.get("text/plain") or output.text) or error or "(An output that only Jupyter can show.)"
        # A progress bar redraws its line, and only the last drawing is seen.
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
        return Markup("<pre>{}</pre>").format(printable(_COLOUR.sub("", text), _MAX_OUTPUT))


def _inline_picture(data: dict[str, Any]) -> str | None:
    for media_type in PICTURES.values():
        if media_type in data:
            content = joined(data[media_type])
            if "<" in content:  # an SVG is stored as text
                content = base64.b64encode(content.encode(errors="replace")).decode()
            return f"data:{media_type};base64,{''.join(content.split())}"
    return None
