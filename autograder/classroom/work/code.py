"""A stored submission's code, as cells that a `Location` can point into."""

from collections.abc import Callable

from autograder.classroom.work.files import File
from autograder.classroom.work.notebook import read_notebook
from autograder.runtime.model.source import Cell
from autograder.runtime.text import decode


def cells_of(file: File, content: bytes) -> list[Cell]:
    notebook = read_notebook(content) if content.lstrip()[:1] == b"{" or file.suffix == ".ipynb" else None
    if notebook is None:
        return [Cell(file.name, decode(content))]
    return [Cell(file.name, cell.text, number) for number, cell in enumerate(notebook, 1) if cell.cell_type == "code"]


def graded_code(files: list[File], graded: list[str], content: Callable[[str], bytes | None]) -> list[Cell]:
    """The main file comes last, as its definitions win."""
    chosen = [file for file in files if file.name in graded] or [f for f in files if f.suffix in (".py", ".ipynb")]
    return [cell for file in reversed(chosen) for cell in cells_of(file, content(file.digest) or b"")]
