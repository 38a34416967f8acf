"""Turns IPython's magics into plain Python: what runs code or sets a variable still does, and the rest do nothing."""

import ast
import re

_MAGIC = re.compile(
    r"^([ \t]*)(?:[\w, ]+=[ \t]*)?(?:%%?[a-zA-Z]|!(?!=)).*$|^([ \t]*)(?:\?+[\w.]+|[\w.]+\?+)[ \t]*$", re.M
)
_TIMED = re.compile(r"^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+", re.M)
_RUN = re.compile(r"^([ \t]*)%run[ \t]+(?:-\w[ \t]+)*(?:\./)?(\w+)(?:\.py|\.ipynb)?[ \t]*$", re.M)
_ENV = re.compile(r"^%env[ \t]+(\w+)[ \t]*[= ][ \t]*(.*?)[ \t]*$", re.M)
_PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.M)
# Colab's export to .py turns a whole %%time cell into comments.
_COMMENTED_CELL = re.compile(r"^# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n(?:#.*\n)+", re.M)
_CELL_MAGIC = re.compile(r"\A(\s*)%%(\w+).*")
_PYTHON_MAGICS = {"time", "timeit", "capture", "prun", "writefile", "file"}


def without_cell_magic(text: str) -> str:
    if "# %%" in text:
        text = _COMMENTED_CELL.sub(lambda found: re.sub(r"(?m)^# ?(Commented out IP.*|%%.*)?", "", found[0]), text)
    if text.lstrip().startswith(">>> "):  # pasted from a console
        text = _PROMPT.sub("", text)
    if magic := _CELL_MAGIC.match(text):
        return _CELL_MAGIC.sub(r"\1", text) if magic[2] in _PYTHON_MAGICS else "get_ipython()"
    return text


def without_line_magics(text: str) -> str:
    """Only for text that does not parse: a valid line can look like a magic."""
    text = _ENV.sub(lambda found: f"import os; os.environ[{found[1]!r}] = {found[2]!r}", text)
    return _MAGIC.sub(r"\1\2get_ipython()", _RUN.sub(r"\1from \2 import *", _TIMED.sub(r"\1", text)))


def exported_code(statement: ast.stmt) -> str | None:
    """Jupyter's export to .py turns the code of a `%%time` cell into a string."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), arguments)):
            match arguments:
                case [ast.Constant(name), *_, ast.Constant(str(code))] if name in _PYTHON_MAGICS:
                    return code
    return None
