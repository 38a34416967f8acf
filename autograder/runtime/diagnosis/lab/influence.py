"""Finds the lines that a wrong value depends on, by disturbing what each line works out and seeing what changes."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.arrays import Array, is_close, unpack
from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.edit import SLIP, Context, Edit, source
from autograder.runtime.diagnosis.lab.replay import Exchange, arrays_of, is_in
from autograder.runtime.diagnosis.lab.samples import sample_of
from autograder.runtime.diagnosis.orders import Examine

DISTURB = "__autograder_disturb__"  # the global through which a probe reaches `_disturbed`

# Calls and attributes that only store, count or convert.
_BOOKKEEPING = {"len", "range", "float", "list", "tuple", "dict", "array", "asarray", "copy", "item"}
_BOOKKEEPING |= {"zeros", "zeros_like", "empty", "shape", "items"}
_UNCHANGED = 1e-9

Replay = Callable[[Edit], list[bytes] | None]  # the replies with an edit in place, or None if it breaks the run


@dataclass
class Part:
    """What one line works out, and which results depend on it."""

    definition: Definition
    node: Any
    feeds_wrong: set[int]
    feeds_right: bool

    @property
    def work(self) -> int:
        """How much there is to get wrong."""
        parent = self.definition.parent(self.node)
        is_alias = isinstance(parent, ast.Assign) and isinstance(self.node, ast.Name)
        is_argument = isinstance(parent, ast.Call) and isinstance(self.node, ast.Attribute)
        return _operations(self.node) + (is_alias or is_argument or isinstance(parent, ast.AugAssign))


class Influence:
    def __init__(self, exchanges: list[Exchange], failure: Examine) -> None:
        self._values = _values_in([exchange.reply for exchange in exchanges])
        got, expected = unpack(failure.got), unpack(failure.expected)
        known = [*expected, *unpack(failure.recorded)]
        self._right = {place for place, value in enumerate(self._values) if _is_right(value, known)}
        wrong = [array for array in got if not any(is_close(array, other, 1e-6) for other in expected)]
        if len(got) != len(expected):  # as when one of several gradients is compared
            wrong = [array for array in wrong if any(array.shape == other.shape for other in expected)] or wrong
        self._wrong = {place for place, value in enumerate(self._values) if is_in(value, wrong)}
        self._is_pinned = bool(self._wrong)
        if not self._wrong:  # the check compared something that it worked out itself, from any of these
            self._wrong = set(range(len(self._values))) - self._right
        self._right -= self._wrong
        self._parts: list[Part] = []

    def probe(self, context: Context, replay: Replay) -> None:
        definition = context.definition
        definition.function.__globals__[DISTURB] = _disturbed
        for node in _results_in(context) if self._wrong else ():
            replies = replay(Edit(SLIP, definition, node, {node: f"{DISTURB}({source(node)})"}))
            values = _values_in(replies or [])
            changed = set(range(len(self._values)))  # for all that can be told
            if len(values) == len(self._values):
                changed = {place for place in changed if not _is_same(values[place], self._values[place])}
            self._parts.append(Part(definition, node, changed & self._wrong, bool(changed & self._right)))

    def causes(self, among: list[Definition]) -> list[Part]:
        """The parts that all the wrong values depend on and no right one does, or the nearest to that."""
        parts = [part for part in self._parts if part.feeds_wrong and part.definition in among]
        private = [part for part in parts if not part.feeds_right]
        parts = private if any(part.work for part in private) else parts
        if self._is_pinned:
            reached = {place for part in parts for place in part.feeds_wrong}
            common = [part for part in parts if part.feeds_wrong == reached]
            parts = common if any(part.work for part in common) else parts
        return parts

    def cleared(self, among: list[Definition]) -> set[ast.AST]:
        """The nodes of the parts that are not among the causes."""
        inside_causes = {node for part in self.causes(among) for node in ast.walk(part.node)}
        return {node for part in self._parts for node in ast.walk(part.node)} - inside_causes


def _results_in(context: Context) -> Iterator[Any]:
    """The expressions whose values are stored, returned, passed on or branched on."""
    for node in context.definition.walk():
        match node:
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Return():
                whole = [node.value]
            case ast.Lambda():
                whole = [node.body]
            case ast.Expr(ast.Call() as call):
                whole = [*call.args]
            case ast.If() | ast.While():
                whole = [node.test]
            case ast.For():
                whole = [node.iter]
            case _:
                continue
        while whole:
            value = whole.pop(0)
            if isinstance(value, (ast.Tuple, ast.List, ast.Dict)):
                whole += value.values if isinstance(value, ast.Dict) else value.elts
            elif value and (sample := context.sample(value)) and context.has_run(value) and sample.kind != "function":
                yield value
                if sample.kind == "object" and not sample.has_operators:
                    yield from _numbers_put_into(value, context)


def _numbers_put_into(node: ast.expr, context: Context) -> Iterator[ast.expr]:
    """An object cannot be disturbed, but what it is made from can."""
    for part in getattr(node, "args", getattr(node, "elts", ())):
        kind = getattr(context.sample(part), "kind", "")
        if kind == "array":
            yield part
        elif kind in ("object", "sequence"):
            yield from _numbers_put_into(part, context)


def _disturbed(value: Any) -> Any:
    """Another value of the same kind. Where there is none, the error counts as a change to every result."""
    if type(value) in (tuple, list) and value:
        return type(value)(map(_disturbed, value))
    if type(value) is dict and value:
        return {key: _disturbed(item) for key, item in value.items()}
    sample = sample_of(value)
    if "bool" in str(getattr(value, "dtype", type(value))):
        return value ^ True
    if sample.is_whole:
        return value + 1 if sample.kind == "int" else value.max() - value
    return value * -1.3 + 0.7  # of the other sign, so that it also changes what is largest


def _operations(node: Any) -> int:
    if isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "shape":
        return 0
    name = getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""
    is_operation = isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.Call, ast.IfExp))
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and type(node.slice.value) is str:
        is_operation = False
    return (is_operation and name not in _BOOKKEEPING) + sum(map(_operations, ast.iter_child_nodes(node)))


def _values_in(replies: list[bytes]) -> list[Array]:
    return [array for reply in replies for array in arrays_of(reply)]


def _is_right(value: Array, known: list[Array]) -> bool:
    """A few whole numbers may agree by chance."""
    is_telling = value.size > 3 or bool((value % 1).any()) if value.dtype.kind == "f" else value.size > 3
    return is_telling and any(is_close(value, other, 1e-6) for other in known)


def _is_same(a: Array, b: Array) -> bool:
    return a.shape == b.shape and bool(np.allclose(a, b, _UNCHANGED, _UNCHANGED, equal_nan=True))
