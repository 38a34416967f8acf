"""Describes code by many small features, which renaming, reordering, comments and layout do not change.

There are two kinds. A *wording* is a statement as it was written, without its variables' names. A *computation* is an
operation and where its inputs came from, up to three steps back: it also survives adding or removing a temporary
variable, changing a setting, and writing `x.sum()` for `np.sum(x)`. Each is a hash, with the place where it first is.
"""

import ast
import builtins
import contextlib
import re
import warnings
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

MAX_CHARACTERS = 300_000  # of one submission. What follows is not compared

_MAGIC = re.compile(r"^([ \t]*)[%!][%A-Za-z].*", re.M)
_DEFINED_MEMBER = re.compile(r"\.(\w+) *=(?!=)|^[ \t]+def (\w+)\(self\b", re.M)
_BUILTINS = frozenset(dir(builtins))
_SYNONYMS = {
    "dot": "MatMult",
    "matmul": "MatMult",
    "transpose": "T",
    "multiply": "Mult",
    "add": "Add",
    "amax": "max",
    "dict": "Dict",
    "list": "List",
    "subtract": "Sub",
    "divide": "Div",
}
_UNORDERED = {"Add", "Mult", "equality", "order", "BoolOp", "IfExp", "call"}
_LONGEST_STRING = 20  # longer ones are messages, as easily reworded as a comment


class Place(NamedTuple):
    cell: int  # among the texts given, from 0
    block_start: int  # the first line of the function, or of the top-level statement
    block_end: int
    start: int  # the first line of the statement
    end: int


class _Value(NamedTuple):
    """An expression's hashes: as it is worded, and by its origins, from its own operation to three steps back."""

    wording: int
    origins: tuple[int, int, int, int]


@lru_cache(maxsize=4096)
def _code(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))  # hash() of a string differs between processes


@lru_cache(maxsize=4096)
def _leaf(word: str) -> _Value:
    code = _code(word)
    return _Value(code, (code, code, code, code))


_VARIABLE = _leaf("variable")


def features_of(texts: Sequence[str], fixed_names: Collection[str]) -> dict[int, Place]:
    """`texts` are files or cells. `fixed_names` are those that the assignment sets, and so nobody can rename."""
    members = {name for text in texts for found in _DEFINED_MEMBER.findall(text[:MAX_CHARACTERS]) for name in found}
    reader = _Reader(fixed_names, members.difference(fixed_names))
    room = MAX_CHARACTERS
    for cell, text in enumerate(texts):
        for statement in _statements(text[: max(room, 0)]):
            with contextlib.suppress(RecursionError):
                reader.read(statement, cell)
        room -= len(text)
    return reader.found


def _statements(text: str) -> Iterator[ast.stmt]:
    """The top-level statements. A syntax error loses only the definition that it is in."""
    text = _MAGIC.sub(r"\1pass", text).replace("\r", " ")  # Python would count a line at a lone \r
    if (whole := _parsed(text)) is not None:
        yield from whole
        return
    lines_before = 0
    for part in re.split(r"^(?=def |class |import |from )", text, flags=re.M):
        for statement in _parsed(part) or []:
            yield ast.increment_lineno(statement, lines_before)
        lines_before += part.count("\n")


def _parsed(text: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as of a backslash in a docstring
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Reader:
    def __init__(self, fixed_names: Collection[str], own_members: Collection[str]) -> None:
        self.found: dict[int, Place] = {}
        self._fixed_names, self._own_members = fixed_names, own_members
        self._imports: dict[str, str] = {}  # each imported name -> what it was called where it came from
        self._variables: dict[str, _Value] = {}  # -> the value that it was last given
        self._place = Place(0, 0, 0, 0, 0)

    def read(self, statement: ast.stmt, cell: int) -> None:
        self._place = Place(cell, *_lines(statement), *_lines(statement))
        self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        inner = [child for name in ("body", "handlers", "orelse", "finalbody") for child in getattr(node, name, ())]
        last_line = max(node.lineno, inner[0].lineno - 1) if inner else _lines(node)[1]
        self._place = Place(*self._place[:3], node.lineno, last_line)
        match node:
            case ast.FunctionDef():
                self._definition(node)
                return
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                self._imports |= {alias.asname or alias.name: alias.name for alias in aliases}
            case (
                ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                result = self._value(value)
                self._note_wording("=", self._assign(target, result), result)
            case ast.AugAssign(target=target, op=op, value=value):
                result = self._operation(type(op).__name__, [self._value(target), self._value(value)])
                self._note_wording("in place", self._assign(target, result), result)
            case ast.For(target=target, iter=iterated):
                item = self._operation("item", [self._value(iterated)])
                self._note_wording("for", self._assign(target, item), item)
            case ast.With(items=items):
                self._note_wording("with", *(self._value(item.context_expr) for item in items))
            case ast.Expr(value=ast.Constant()):
                pass  # a docstring
            case _:
                if values := [self._value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]:
                    self._note_wording(type(node).__name__, *values)
        for child in inner:
            self._statement(child)

    def _definition(self, node: ast.FunctionDef) -> None:
        outside = self._variables, self._place
        parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        self._variables = self._variables | {parameter.arg: _VARIABLE for parameter in parameters}
        self._place = Place(self._place.cell, *_lines(node), *_lines(node))
        for statement in node.body:
            self._statement(statement)
        self._variables, self._place = outside

    def _assign(self, target: ast.expr, value: _Value) -> _Value:
        """Returns the target, as it is worded."""
        match target:
            case ast.Name(id=name):
                self._variables[name] = _Value(_VARIABLE.wording, value.origins)
                return _VARIABLE
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                for number, part in enumerate(parts):
                    self._assign(part, _combined("index", [value, _constant(number)]))
                return _leaf(f"{len(parts)} variables")
        stored_in = self._value(target)
        self._operation("store", [stored_in, value])
        return stored_in

    def _value(self, node: ast.expr) -> _Value:
        match node:
            case ast.Name(id=name):
                return self._variables.get(name) or self._global(name)
            case ast.Constant(value=value):
                return _constant(value)
            case ast.Subscript(value=ast.Attribute(value=array, attr="shape"), slice=ast.Constant(value=0)):
                return self._operation("len", [self._value(array)], "shape[0]")
            case ast.BinOp(left=left, op=op, right=right):
                return self._operation(type(op).__name__, [self._value(left), self._value(right)])
            case ast.Call():
                return self._call(node)
            case ast.Attribute(value=owner, attr=name):
                if self._is_imported(owner):
                    return _leaf(name)
                return self._operation("member" if name in self._own_members else name, [self._value(owner)])
            case ast.Subscript(value=owner, slice=index):
                return self._indexed(self._value(owner), index)
            case ast.UnaryOp(op=op, operand=operand):
                return self._operation(type(op).__name__, [self._value(operand)])
            case ast.Compare(left=left, ops=ops, comparators=others):
                kind = "equality" if isinstance(ops[0], (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)) else "order"
                return self._operation(kind, [self._value(part) for part in (left, *others)], type(ops[0]).__name__)
            case ast.Dict(keys=keys, values=values):
                items = [
                    _combined(":", [self._value(key or value), self._value(value)]) for key, value in zip(keys, values)
                ]
                return self._operation("Dict", sorted(items))
            case ast.JoinedStr():
                return _leaf("text")
        loops = []
        for loop in getattr(node, "generators", ()):
            loops.append(item := self._operation("item", [self._value(loop.iter)]))
            self._assign(loop.target, item)
        parts = [self._value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return self._operation(type(node).__name__, parts + loops)

    def _indexed(self, array: _Value, index: ast.expr) -> _Value:
        """x[i, j] is x[i][j]."""
        for part in index.elts if isinstance(index, ast.Tuple) else [index]:
            array = self._operation("index", [array, self._value(part)])
        return array

    def _global(self, name: str) -> _Value:
        if name in self._imports or name in self._fixed_names or name in _BUILTINS:
            return _leaf(self._imports.get(name, name))
        return _VARIABLE

    def _is_imported(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self._imports and node.id not in self._variables

    def _call(self, node: ast.Call) -> _Value:
        arguments = [self._value(argument) for argument in node.args]
        arguments += [self._value(keyword.value) for keyword in sorted(node.keywords, key=lambda k: k.arg or "")]
        match node.func:
            case ast.Attribute(value=owner, attr=name) if self._is_imported(owner):
                spelling = name
            case ast.Attribute(value=owner, attr=name):
                name = "member" if name in self._own_members else name
                arguments, spelling = [self._value(owner), *arguments], f".{name}"
            case ast.Name(id=name) if name not in self._variables and self._global(name) is not _VARIABLE:
                name = spelling = self._imports.get(name, name)
            case callee:
                arguments, name, spelling = [self._value(callee), *arguments], "call", "call"
        return self._operation(_SYNONYMS.get(name, name), arguments, f"{spelling} {len(node.keywords)}")

    def _operation(self, name: str, inputs: list[_Value], spelling: str = "") -> _Value:
        value = _combined(name, inputs, spelling)
        for feature in value.origins:
            self.found.setdefault(feature, self._place)
        return value

    def _note_wording(self, kind: str, *values: _Value) -> None:
        wording = hash((_code(kind), *[value.wording for value in values]))
        self.found.setdefault(wording, self._place)


def _combined(name: str, inputs: list[_Value], spelling: str = "") -> _Value:
    code = _code(name)
    wording = hash((_code(spelling or name), *[value.wording for value in inputs]))
    if not inputs:
        return _Value(wording, _leaf(name).origins)
    zero, one, two, _ = zip(*[value.origins for value in inputs])
    if name in _UNORDERED:
        zero, one, two = tuple(sorted(zero)), tuple(sorted(one)), tuple(sorted(two))
    return _Value(wording, (code, hash((code, zero)), hash((code, one)), hash((code, two))))


def _constant(value: object) -> _Value:
    if isinstance(value, (str, bytes)) and len(value) > _LONGEST_STRING:
        return _leaf("text")
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return _leaf(repr(value))
    # Small whole numbers are part of a formula. Others are settings, which a copier changes first.
    return _Value(hash(value), _leaf(f"{value:g}" if value in (0, 1, 2) else "number").origins)


def _lines(node: ast.stmt) -> tuple[int, int]:
    return node.lineno, node.end_lineno or node.lineno
