"""Parses source so that a syntax error spoils only its own definition.

Text that does not parse is cut into unindented blocks, and a class into its members. Each is parsed on its own.
"""

import ast
import re
import textwrap
from types import CodeType

from autograder.runtime.loading import magics
from autograder.runtime.loading.indentation import mend_classes
from autograder.runtime.loading.unreadable import explain, failing, is_unreadable, spoil

_DEFINITION = re.compile(r"^[ \t]*(def|class)[ \t]+(\w+)", re.M)
_METHOD = re.compile(r"^([ \t]*)def \w+\((?:self|cls)\b", re.M)
_BODY_LINE = re.compile(r"^\s*return\b|^[^#\n]*\bself\.", re.M)
_BROKEN_HEADING = re.compile(r"(?!(if|for|while|with)\b)[\w *]+\(.*\).*:[ \t]*(#.*)?$", re.M)  # such as `Def f(a):`
_CONTINUATION = re.compile(r"[#)\]}]|(else|elif|except|finally)\b")
_STILL_OPEN = ("never closed", "unterminated triple", "unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse_tolerantly(text: str, filename: str, notes: list[str]) -> list[ast.stmt]:
    """A definition that cannot be parsed becomes one that raises its syntax error. Each error goes into `notes`."""
    statements: list[ast.stmt] = []
    try:
        statements = _parse_block(text.split("\n"), 0)
    except _UNPARSABLE:
        _recover(textwrap.dedent(text).lstrip(" \t").split("\n"), 0, statements, filename, notes)
    mend_classes(statements, filename, notes)
    return statements


def compiled(statement: ast.stmt, filename: str, flags: int) -> CodeType:
    """Code for one top-level statement. Some errors, such as `break` outside a loop, only the compiler finds."""
    try:
        code: CodeType = compile(ast.Module([statement], []), filename, "exec", flags, dont_inherit=True)
        return code
    except _UNPARSABLE as error:
        line = getattr(error, "lineno", None) or 0
        body = statement.body if isinstance(statement, ast.ClassDef) else []
        methods = [part for part in body if isinstance(part, ast.FunctionDef) and part.lineno <= line]
        if methods and not is_unreadable(methods[-1]):
            # The method goes, with any of its lines that lost their indentation.
            start, end = body.index(methods[-1]), sum(part.lineno <= line for part in body)
            body[start:end] = [failing(f"def {methods[-1].name}", line, error, filename)]
            return compiled(statement, filename, flags)
        heading = f"def {getattr(statement, 'name', '_')}"
        return compiled(failing(heading, statement.lineno, error, filename), filename, flags)


def _statements(text: str) -> list[ast.stmt]:
    statements = ast.parse(text).body
    for statement in statements:
        if isinstance(statement, ast.Return):
            raise IndentationError("this return is not indented", ("", statement.lineno, 1, ""))
    return statements


def _recover(lines: list[str], offset: int, statements: list[ast.stmt], filename: str, notes: list[str]) -> None:
    """Parse `lines`, which follow `offset` others, into `statements`, one unindented block at a time."""
    starts = [*_block_starts(lines), len(lines)]
    index = 0
    while index < len(starts) - 1:
        first, failure = starts[index], None
        for last in range(index + 1, min(index + _MAX_JOINED, len(starts))):
            block = lines[first : starts[last]]
            try:
                statements += _parse_block(block, offset + first)
                index, failure = last, None
                break
            except _UNPARSABLE as error:
                if stray := _stray_indent(block, offset + first, error):
                    notes.append(explain(error, filename))
                    _recover(block[:stray], offset + first, statements, filename, notes)
                    rest = _dedented(block[stray:], _indent(block[stray]))
                    _recover(rest, offset + first + stray, statements, filename, notes)
                    index, failure = last, None
                    break
                failure = failure or error
                if not any(sign in str(error) for sign in _STILL_OPEN):
                    break
        if failure:
            index += 1
            _contain(lines[first : starts[index]], offset + first, failure, statements, filename, notes)


def _stray_indent(block: list[str], offset: int, error: Exception) -> int:
    """The place of a top-level line that is indented by accident, or 0."""
    if not (isinstance(error, IndentationError) and error.msg == "unexpected indent"):
        return 0
    index = (error.lineno or 0) - offset - 1
    if not 0 < index < len(block) or _DEFINITION.search(text := "\n".join(block)) or _BODY_LINE.search(text):
        return 0
    return index if _indent(block[index]) else 0


def _block_starts(lines: list[str]) -> list[int]:
    starts, decorated = [], False
    for number, line in enumerate(lines):
        if not number or (re.match(r"\S| def ", line) and not _CONTINUATION.match(line)):
            if _METHOD.match(line) and number:  # its decorator kept its indentation
                decorated |= lines[number - 1].lstrip().startswith("@")
            if not decorated:
                starts.append(number)
            decorated = line.startswith("@")
        elif _DEFINITION.match(line):
            decorated = False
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
    return [ast.increment_lineno(statement, offset) for statement in statements] if offset else statements


def _contain(
    lines: list[str], offset: int, error: Exception, statements: list[ast.stmt], filename: str, notes: list[str]
) -> None:
    """Add whatever can stand in for a block that does not parse."""
    lines[0] = re.sub(r"(?i)^\w?class(?= \w+(\(.*\))?:)", "class", lines[0])  # `Class`, or a stray key before it
    text = "\n".join(lines)
    definition = _DEFINITION.search(text) if re.match(r"@| ?def\s|class\s", text) else None
    previous = statements[-1] if statements else None
    notes.append(explain(error, filename))
    is_cut_off = not definition and not _BROKEN_HEADING.match(text) and _BODY_LINE.search(text)
    if definition and definition[1] == "class" and (rescued := _recover_class(lines, offset, filename, notes)):
        statements.append(rescued)
        return
    indents = [len(indent) for indent in _METHOD.findall(text)]
    if isinstance(previous, ast.ClassDef) and (indents or is_cut_off):
        # One line lost its indentation, and the rest of the class follows it.
        if definition and not _METHOD.match(text, definition.start()):  # a function inside a method
            spoil(previous.body, -1, error, filename)
        _recover(_dedented(lines, min(filter(None, indents), default=0)), offset, previous.body, filename, notes)
    elif definition:
        statements.append(failing(definition[0], offset + 1, error, filename))
    elif is_cut_off:
        spoil(statements, -1, error, filename)


def _recover_class(lines: list[str], offset: int, filename: str, notes: list[str]) -> ast.stmt | None:
    header = next(number for number, line in enumerate(lines, 1) if line.lstrip().startswith("class"))
    try:
        heading = re.sub(r"[\s:;]*(#.*)?$", ":", lines[header - 1], count=1)  # the colon may be all that is wrong
        [shell] = _parse_block([*lines[: header - 1], heading, " pass"], offset)
    except _UNPARSABLE:
        return None
    indent = next((_indent(line) for line in lines[header:] if line.strip()), 0)
    assert isinstance(shell, ast.ClassDef)
    _recover(_dedented(lines[header:], indent), offset + header, shell.body, filename, notes)
    return shell


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _dedented(lines: list[str], indent: int) -> list[str]:
    return [re.sub(rf"^[ \t]{{,{indent}}}", "", line) for line in lines]
