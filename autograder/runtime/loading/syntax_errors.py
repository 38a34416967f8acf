"""Parses source so that a syntax error spoils only its own definition.

Text that does not parse is cut into unindented blocks, and a class that does not parse into its members. Each piece
is parsed on its own, and one that still fails becomes a function that raises its error.
"""

import ast
import re
import textwrap
from dataclasses import dataclass
from types import CodeType

from autograder.runtime.loading import magics
from autograder.runtime.loading.indentation import mend_classes
from autograder.runtime.loading.unreadable import explain, failing, is_unreadable, spoil

_DEFINITION = re.compile(r"^[ \t]*(def|class)[ \t]+(\w+)", re.M)
_STARTS_DEFINITION = re.compile(r"@| ?def\s|class\s")
_METHOD = re.compile(r"^([ \t]*)def \w+\((?:self|cls)\b", re.M)
_BODY_LINE = re.compile(r"^\s*return\b|^[^#\n]*\bself\.", re.M)  # can only belong inside a function
_BROKEN_HEADING = re.compile(r"(?!(if|for|while|with)\b)[\w *]+\(.*\).*:[ \t]*(#.*)?$", re.M)  # such as `Def f(a):`
_MISSPELT_CLASS = re.compile(r"^\w?class(?= \w+(\(.*\))?:)", re.I)  # `Class`, or a stray key before it
_CONTINUATION = re.compile(r"[#)\]}]|(else|elif|except|finally)\b")
_STILL_OPEN = ("never closed", "unterminated triple", "unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse_tolerantly(text: str, filename: str, notes: list[str]) -> list[ast.stmt]:
    """Each syntax error is explained in `notes`."""
    try:
        statements = _Block(text.split("\n"), 0).parse()
    except _UNPARSABLE:
        statements = []
        lines = textwrap.dedent(text).lstrip(" \t").split("\n")
        _Recovery(filename, notes).add_pieces(_Block(lines, 0), statements)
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
            body[start:end] = [failing(methods[-1].name, line, error, filename)]
            return compiled(statement, filename, flags)
        return compiled(failing(getattr(statement, "name", "_"), statement.lineno, error, filename), filename, flags)


@dataclass(frozen=True)
class _Block:
    lines: list[str]
    offset: int  # how many lines of the file come before them

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def part(self, start: int, end: int | None = None) -> "_Block":
        return _Block(self.lines[start:end], self.offset + start)

    def dedented(self, indent: int) -> "_Block":
        return _Block([re.sub(rf"^[ \t]{{,{indent}}}", "", line) for line in self.lines], self.offset)

    def parse(self) -> list[ast.stmt]:
        """Its statements, or its error, with the file's line numbers."""
        try:
            try:
                statements = _parse(self.text)
            except SyntaxError:
                statements = _parse(magics.without_line_magics(self.text))
        except SyntaxError as error:
            error.lineno = (error.lineno or 1) + self.offset
            error.msg = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + self.offset), error.msg)
            raise
        return [ast.increment_lineno(node, self.offset) for node in statements] if self.offset else statements

    def piece_starts(self) -> list[int]:
        """The unindented lines that begin a statement, with its decorators."""
        starts, is_decorated = [], False
        for number, line in enumerate(self.lines):
            if not number or (re.match(r"\S| def ", line) and not _CONTINUATION.match(line)):
                if _METHOD.match(line) and number:  # its decorator kept its indentation
                    is_decorated |= self.lines[number - 1].lstrip().startswith("@")
                if not is_decorated:
                    starts.append(number)
                is_decorated = line.startswith("@")
            elif _DEFINITION.match(line):
                is_decorated = False
        return starts


class _Recovery:
    """Each method adds what it can make of a block to `into`, the body of the file or of a class."""

    def __init__(self, filename: str, notes: list[str]) -> None:
        self._filename, self._notes = filename, notes

    def add_pieces(self, block: _Block, into: list[ast.stmt]) -> None:
        starts = [*block.piece_starts(), len(block.lines)]
        index = 0
        while index < len(starts) - 1:
            index += self._add_next(block, starts[index : index + _MAX_JOINED], into)

    def _add_next(self, block: _Block, starts: list[int], into: list[ast.stmt]) -> int:
        """Returns how many pieces it took: a string or a bracket may hold unindented lines."""
        errors: list[Exception] = []
        for count, end in enumerate(starts[1:], 1):
            piece = block.part(starts[0], end)
            try:
                into += piece.parse()
                return count
            except _UNPARSABLE as error:
                errors.append(error)
            if stray := _stray_indent(piece, errors[-1]):
                self._notes.append(explain(errors[-1], self._filename))
                self.add_pieces(piece.part(0, stray), into)
                self.add_pieces(piece.part(stray).dedented(_indent(piece.lines[stray])), into)
                return count
            if not any(sign in str(errors[-1]) for sign in _STILL_OPEN):
                break
        self._add_broken(block.part(starts[0], starts[1]), errors[0], into)
        return 1

    def _add_broken(self, block: _Block, error: Exception, into: list[ast.stmt]) -> None:
        self._notes.append(explain(error, self._filename))
        block = _Block([_MISSPELT_CLASS.sub("class", block.lines[0]), *block.lines[1:]], block.offset)
        text = block.text
        definition = _DEFINITION.search(text) if _STARTS_DEFINITION.match(text) else None
        if definition and definition[1] == "class" and self._add_class(block, into):
            return
        is_rest_of_a_function = not definition and not _BROKEN_HEADING.match(text) and _BODY_LINE.search(text)
        method_indents = [len(indent) for indent in _METHOD.findall(text)]
        previous = into[-1] if into else None
        if isinstance(previous, ast.ClassDef) and (method_indents or is_rest_of_a_function):
            # One line lost its indentation, and the rest of the class follows it.
            if definition and not _METHOD.match(text, definition.start()):  # a function inside a method
                spoil(previous.body, -1, error, self._filename)
            self.add_pieces(block.dedented(min(filter(None, method_indents), default=0)), previous.body)
        elif definition:
            into.append(failing(definition[2], block.offset + 1, error, self._filename))
        elif is_rest_of_a_function:
            spoil(into, -1, error, self._filename)

    def _add_class(self, block: _Block, into: list[ast.stmt]) -> bool:
        """Member by member. Returns whether its heading could be read."""
        header = next(number for number, line in enumerate(block.lines) if line.lstrip().startswith("class"))
        heading = re.sub(r"[\s:;]*(#.*)?$", ":", block.lines[header], count=1)  # the colon may be all that is wrong
        try:
            [shell] = _Block([*block.lines[:header], heading, " pass"], block.offset).parse()
        except _UNPARSABLE:
            return False
        assert isinstance(shell, ast.ClassDef)
        members = block.part(header + 1)
        code_lines = (line for line in members.lines if line.partition("#")[0].strip())
        indent = next(map(_indent, code_lines), 0)
        self.add_pieces(members.dedented(indent), shell.body)
        into.append(shell)
        return True


def _parse(text: str) -> list[ast.stmt]:
    statements = ast.parse(text).body
    for statement in statements:
        if isinstance(statement, ast.Return):  # the parser lets it pass, and the function above would seem whole
            raise IndentationError("this return is not indented", ("", statement.lineno, 1, ""))
    return statements


def _stray_indent(block: _Block, error: Exception) -> int:
    """The index of a top-level line that is indented by accident, or 0."""
    if not (isinstance(error, IndentationError) and error.msg == "unexpected indent"):
        return 0
    index = (error.lineno or 0) - block.offset - 1
    if not 0 < index < len(block.lines) or _DEFINITION.search(block.text) or _BODY_LINE.search(block.text):
        return 0
    return index if _indent(block.lines[index]) else 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
