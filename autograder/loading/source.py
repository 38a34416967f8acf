"""Parses source as students write it: a syntax error spoils only its own definition, and magics are harmless."""

import __future__

import ast
import re
import textwrap
from types import CodeType

from autograder.protocol.messages import Cell

_MAGIC = re.compile(
    r"^([ \t]*)(?:[\w, ]+=[ \t]*)?(?:%%?[a-zA-Z]|!(?!=)).*$|^([ \t]*)(?:\?+[\w.]+|[\w.]+\?+)[ \t]*$", re.M
)
_TIMED = re.compile(r"^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+", re.M)
_RUN = re.compile(r"^([ \t]*)%run[ \t]+(?:-\w[ \t]+)*(?:\./)?(\w+)(?:\.py)?[ \t]*$", re.M)
# Colab's export to .py turns a whole %%time cell into comments.
_COMMENTED_CELL = re.compile(r"^# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n(?:#.*\n)+", re.M)
_CELL_MAGIC = re.compile(r"\A(\s*)%%(\w+).*")
_PYTHON_MAGICS = {"time", "timeit", "capture", "prun", "writefile", "file"}
_DEFINITION = re.compile(r"^[ \t]*(def|class)[ \t]+(\w+)", re.M)
_CONTINUATION = re.compile(r"[#)\]}]|(else|elif|except|finally)\b")
_STILL_OPEN = ("never closed", "unterminated triple", "unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(cell: Cell, notes: list[str]) -> list[ast.stmt]:
    """The cell's statements. A definition that cannot be parsed becomes one that raises its syntax error."""
    text = cell.text
    if "# %%" in text:
        text = _COMMENTED_CELL.sub(lambda found: re.sub(r"(?m)^# ?(Commented out IP.*|%%.*)?", "", found[0]), text)
    if magic := _CELL_MAGIC.match(text):
        text = _CELL_MAGIC.sub(r"\1", text) if magic[2] in _PYTHON_MAGICS else "get_ipython()"
    try:
        statements = _statements(text)
    except _UNPARSABLE:
        statements = _recover(textwrap.dedent(text).lstrip(" \t").split("\n"), 0, cell.place, notes)
    return [inner for statement in statements for inner in _unwrap_magic(statement, cell.place, notes)]


def compiled(statement: ast.stmt, place: str) -> CodeType:
    """Code for one top-level statement. Annotations are never evaluated, so a name missing from one costs nothing."""
    try:
        code: CodeType = compile(ast.Module([statement], []), place, "exec", __future__.annotations.compiler_flag)
        return code
    except _UNPARSABLE as error:  # found only by the compiler, such as `break` outside a loop
        line = getattr(error, "lineno", None) or 0
        body = statement.body if isinstance(statement, ast.ClassDef) else []
        methods = [part for part in body if isinstance(part, ast.FunctionDef) and part.lineno <= line]
        if methods and not _is_failing(methods[-1]):
            # The method goes, with any of its lines that lost their indentation.
            start, end = body.index(methods[-1]), sum(part.lineno <= line for part in body)
            body[start:end] = [_failing(f"def {methods[-1].name}", line, error, place)]
            return compiled(statement, place)
        heading = f"def {getattr(statement, 'name', '_')}"
        return compile(ast.Module([_failing(heading, statement.lineno, error, place)], []), place, "exec")


def _statements(text: str) -> list[ast.stmt]:
    statements = ast.parse(text).body
    for statement in statements:
        if isinstance(statement, ast.Return):
            raise IndentationError("this return is not indented", ("", statement.lineno, 1, ""))
    return statements


def _recover(lines: list[str], offset: int, place: str, notes: list[str]) -> list[ast.stmt]:
    """Parse `lines`, which follow `offset` others, one unindented block at a time."""
    starts = [*_block_starts(lines), len(lines)]
    statements: list[ast.stmt] = []
    index = 0
    while index < len(starts) - 1:
        first, failure = starts[index], None
        for last in range(index + 1, min(index + _MAX_JOINED, len(starts))):
            try:
                statements += _parse_block(lines[first : starts[last]], offset + first)
                index, failure = last, None
                break
            except _UNPARSABLE as error:
                failure = failure or error
                if not any(sign in str(error) for sign in _STILL_OPEN):
                    break
        if failure:
            index += 1
            _contain(lines[first : starts[index]], offset + first, failure, statements, place, notes)
    return statements


def _block_starts(lines: list[str]) -> list[int]:
    starts, decorated = [], False
    for number, line in enumerate(lines):
        if not number or (re.match(r"\S| def ", line) and not _CONTINUATION.match(line)):
            if not decorated:
                starts.append(number)
            decorated = line.startswith("@")
    return starts


def _parse_block(lines: list[str], offset: int) -> list[ast.stmt]:
    text = "\n".join(lines) + "\n"
    try:
        try:
            statements = _statements(text)
        except SyntaxError:
            text = _RUN.sub(r"\1from \2 import *", _TIMED.sub(r"\1", text))
            statements = _statements(_MAGIC.sub(r"\1\2get_ipython()", text))
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + offset
        error.msg = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + offset), error.msg)
        raise
    return [ast.increment_lineno(statement, offset) for statement in statements]


def _contain(
    lines: list[str], offset: int, error: Exception, statements: list[ast.stmt], place: str, notes: list[str]
) -> None:
    """Add whatever can stand in for a block that does not parse."""
    text = "\n".join(lines)
    definition = _DEFINITION.search(text) if re.match(r"@| ?def\s|class\s", text) else None
    previous = statements[-1] if statements else None
    if definition and definition[1] == "class" and (rescued := _recover_class(lines, offset, place, notes)):
        statements.append(rescued)
        return
    if definition:
        statements.append(_failing(definition[0], offset + 1, error, place))
    elif isinstance(previous, ast.FunctionDef) and re.search(r"^\s*return\b", text, re.M):
        # A line of the function above lost its indentation.
        statements[-1] = _failing(f"def {previous.name}", previous.lineno, error, place)
    notes.append(_explain(error, place))


def _recover_class(lines: list[str], offset: int, place: str, notes: list[str]) -> ast.stmt | None:
    header = next(number for number, line in enumerate(lines, 1) if line.lstrip().startswith("class"))
    try:
        [shell] = _parse_block([*lines[:header], " pass"], offset)
    except _UNPARSABLE:
        return None
    indent = next((len(line) - len(line.lstrip()) for line in lines[header:] if line.strip()), 0)
    body = [re.sub(rf"^[ \t]{{,{indent}}}", "", line) for line in lines[header:]]
    assert isinstance(shell, ast.ClassDef)
    shell.body += _recover(body, offset + header, place, notes)
    return shell


def _explain(error: Exception, place: str) -> str:
    if isinstance(error, SyntaxError):
        return f"{place}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{place}: Python cannot read this code ({type(error).__name__})"


def _failing(heading: str, line: int, error: Exception, place: str) -> ast.stmt:
    name = re.sub(r"^\d", "_", heading.split()[1])
    try:
        [statement] = ast.parse(f"def {name}(*_, **__): raise SyntaxError({_explain(error, place)!r})").body
    except SyntaxError:  # the name is a keyword
        return _failing("def _", line, error, place)
    return ast.increment_lineno(statement, (getattr(error, "lineno", None) or line) - 1)


def _is_failing(function: ast.FunctionDef) -> bool:
    return getattr(function.args.kwarg, "arg", "") == "__"


def _unwrap_magic(statement: ast.stmt, place: str, notes: list[str]) -> list[ast.stmt]:
    """Exporting a notebook turns the code of a `%%time` cell into a string."""
    match statement:
        case ast.Expr(
            ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), [ast.Constant(name), *_, code])
        ):
            if name in _PYTHON_MAGICS and isinstance(code, ast.Constant) and isinstance(code.value, str):
                inner = parse(Cell(place, code.value), notes)
                for node in (node for top in inner for node in ast.walk(top) if hasattr(node, "lineno")):
                    ast.copy_location(node, statement)
                return inner
    return [statement]
