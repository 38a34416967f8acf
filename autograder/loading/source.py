"""Parses source as students write it: a syntax error spoils only its own definition, and magics are harmless."""

import __future__

import ast
import re
import textwrap
from itertools import pairwise
from types import CodeType

from autograder.loading import magics
from autograder.protocol.messages import Cell

_DEFINITION = re.compile(r"^[ \t]*(def|class)[ \t]+(\w+)", re.M)
_CONTINUATION = re.compile(r"[#)\]}]|(else|elif|except|finally)\b")
_STILL_OPEN = ("never closed", "unterminated triple", "unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(cell: Cell, notes: list[str]) -> list[ast.stmt]:
    """The cell's statements. A definition that cannot be parsed becomes one that raises its syntax error."""
    text = magics.without_cell_magic(cell.text)
    try:
        statements = _statements(text)
    except _UNPARSABLE:
        _recover(textwrap.dedent(text).lstrip(" \t").split("\n"), 0, statements := [], cell.place, notes)
    for previous, statement in pairwise(statements):
        if isinstance(previous, ast.ClassDef) and isinstance(statement, ast.FunctionDef):
            _return_methods(previous, statement, cell.place, notes)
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
        if methods and not is_unreadable(methods[-1]):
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


def _recover(lines: list[str], offset: int, statements: list[ast.stmt], place: str, notes: list[str]) -> None:
    """Parse `lines`, which follow `offset` others, into `statements`, one unindented block at a time."""
    starts = [*_block_starts(lines), len(lines)]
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
            statements = _statements(magics.without_line_magics(text))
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
    is_cut_off = not definition and re.search(r"^\s*return\b|^[ \t]+def \w+\((self|cls)\b", text, re.M)
    if definition and definition[1] == "class" and (rescued := _recover_class(lines, offset, place, notes)):
        statements.append(rescued)
        return
    notes.append(_explain(error, place))
    if definition:
        statements.append(_failing(definition[0], offset + 1, error, place))
    elif is_cut_off and isinstance(previous, ast.FunctionDef):  # one of its lines lost its indentation
        statements[-1] = _failing(f"def {previous.name}", previous.lineno, error, place)
    elif is_cut_off and isinstance(previous, ast.ClassDef):
        indent = min(map(len, re.findall(r"^([ \t]+)def \w+\((?:self|cls)\b", text, re.M)), default=0)
        _recover(_dedented(lines, indent), offset, previous.body, place, notes)


def _recover_class(lines: list[str], offset: int, place: str, notes: list[str]) -> ast.stmt | None:
    header = next(number for number, line in enumerate(lines, 1) if line.lstrip().startswith("class"))
    try:
        [shell] = _parse_block([*lines[:header], " pass"], offset)
    except _UNPARSABLE:
        return None
    indent = next((len(line) - len(line.lstrip()) for line in lines[header:] if line.strip()), 0)
    assert isinstance(shell, ast.ClassDef)
    _recover(_dedented(lines[header:], indent), offset + header, shell.body, place, notes)
    return shell


def _dedented(lines: list[str], indent: int) -> list[str]:
    return [re.sub(rf"^[ \t]{{,{indent}}}", "", line) for line in lines]


def _return_methods(owner: ast.ClassDef, function: ast.FunctionDef, place: str, notes: list[str]) -> None:
    """A method that lost its indentation is valid Python, and swallows those after it. Give them back."""
    first = next((index for index, part in enumerate(function.body) if _takes_self(part)), 0)
    rest = function.body[first:]
    if first and _takes_self(function) and all(isinstance(part, (ast.FunctionDef, ast.Assign)) for part in rest):
        owner.body += rest
        del function.body[first:]
        notes.append(
            f"{place}, line {function.lineno}: {function.name} is not indented, so it is outside {owner.name}."
        )


def _takes_self(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and [argument.arg for argument in node.args.args[:1]] == ["self"]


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


def is_unreadable(function: ast.FunctionDef) -> bool:
    """Whether it is the stand-in for a definition with a syntax error."""
    return getattr(function.args.kwarg, "arg", "") == "__"


def _unwrap_magic(statement: ast.stmt, place: str, notes: list[str]) -> list[ast.stmt]:
    if (code := magics.exported_code(statement)) is None:
        return [statement]
    inner = parse(Cell(place, code), notes)
    for node in (node for top in inner for node in ast.walk(top) if hasattr(node, "lineno")):
        ast.copy_location(node, statement)
    return inner
