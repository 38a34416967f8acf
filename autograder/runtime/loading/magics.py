"""Rewrites IPython's magics as calls on `get_ipython()`, as IPython does. `shell.py` answers those calls."""

import ast
import re
from typing import NamedTuple

_LINE_MAGIC = re.compile(r"^([ \t]*(?:[\w, ]+=[ \t]*)?)(?:%%?([a-zA-Z]\w*)|!(?!=))[ \t]*((?:.*\\\n)*.*)$", re.M)
_HELP = re.compile(r"^([ \t]*)(?:\?+[\w.]+|[\w.]+\?+)[ \t]*$", re.M)
_CELL_MAGIC = re.compile(r"(\s*)%%(\w+)[ \t]*(.*)\n?([\s\S]*)")
# Alone in a cell, a line magic may go without its sign.
_USUAL_MAGICS = "autoreload cat cd conda config cp env load_ext ls matplotlib mkdir mv pip pwd reset rm run who whos"
_WITHOUT_PERCENT = re.compile(rf"\s*({_USUAL_MAGICS.replace(' ', '|')})[ \t]+[\w./~'\"-](?!/?=)[^(\n]*\s*")
_PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.M)
# Colab's export to .py turns a whole %%time cell into comments.
_COMMENTED_CELL = re.compile(r"^# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n((?:#.*\n)+)", re.M)
_HOLDS_DEFINITION = re.compile(r"^(def|class) \w+.*:\s*$", re.M)
_RUN_THEIR_CODE = {"time", "capture", "prun"}
_HOLD_CODE = {*_RUN_THEIR_CODE, "timeit", "writefile", "file", "commented"}


class MagicCode(NamedTuple):
    code: str
    is_run: bool  # among the notebook's own names


def as_python(text: str) -> str:
    """A cell, with what applies to the whole of it rewritten. Every line keeps its number."""
    if "# %%" in text:
        text = _COMMENTED_CELL.sub(_uncommented, text)
    if text.lstrip().startswith(">>> "):  # pasted from a console
        return _PROMPT.sub("", text)
    if magic := _CELL_MAGIC.fullmatch(text):
        return "\n" * magic[1].count("\n") + _cell_magic_call(magic[2], magic[3], magic[4])
    return f"%{text.strip()}" if _WITHOUT_PERCENT.fullmatch(text) else text


def without_line_magics(text: str) -> str:
    """Only for text that does not parse, since a valid line can look like a magic."""
    return _LINE_MAGIC.sub(_line_magic_call, _HELP.sub(r"\1pass", text))


def code_in(statement: ast.stmt) -> MagicCode | None:
    """The Python that the call of a magic holds in a string."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic" as method), arguments)):
            match arguments:
                case [ast.Constant(str(name)), *options, ast.Constant(str(code))] if name in _HOLD_CODE:
                    file = ast.unparse(options[0]).strip("' ") if options and "file" in name else ".py"
                    if file.endswith(".py") and (method == "run_cell_magic" or name == "time"):
                        return MagicCode(code, name in _RUN_THEIR_CODE)
                case [_, _, ast.Constant(str(code))] if _HOLDS_DEFINITION.search(code):  # a magic of the student's own
                    return MagicCode(code, is_run=False)
    return None


def reads_outputs(text: str) -> bool:
    """Whether a cell uses what earlier ones displayed. Few do, and for those every displayed value matters."""
    if not re.search(r"\b(__?|Out)\b", text):
        return False
    try:
        names = [node for node in ast.walk(ast.parse(without_line_magics(text))) if isinstance(node, ast.Name)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    assigned = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    return any(name.id in {"_", "__", "Out"} - assigned for name in names)


def keeping_output(last: ast.stmt, count: int) -> ast.stmt:
    """A cell's last statement, made to set `_`, `__` and `Out` if it is an expression."""
    if not isinstance(last, ast.Expr):
        return last
    [keeping] = ast.parse(f"_, __, Out = get_ipython().displayed({count})").body
    for node in ast.walk(keeping):
        ast.copy_location(node, last)
    assert isinstance(keeping, ast.Assign) and isinstance(keeping.value, ast.Call)
    keeping.value.args.append(last.value)
    return keeping


def _cell_magic_call(name: str, options: str, body: str) -> str:
    lines_below = "\n" * max(1, body.count("\n"))
    return f"get_ipython().run_cell_magic({name!r}, {options!r}, {body!r}{lines_below})\n"


def _uncommented(found: re.Match[str]) -> str:
    return "\n" + _cell_magic_call("commented", "", re.sub(r"(?m)^# ?", "", found[1]))


def _line_magic_call(found: re.Match[str]) -> str:
    before, name, argument = found.groups()
    if name == "time":
        return before + argument
    if name == "pylab":
        return f"{before}from pylab import *; import numpy, numpy as np, matplotlib.pyplot as plt"
    continued = "\n" * argument.count("\n")
    return f"{before}get_ipython().run_line_magic({name or 'system'!r}, {argument.strip()!r}{continued})"
