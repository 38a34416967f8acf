"""Follows a failing run, expression by expression, and notes the first thing of each kind that looks wrong."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.arrays import Array, arrays_in, as_array
from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.samples import Sample, sample_of, samples_in_scope
from autograder.runtime.diagnosis.lab.state import Kept, summary
from autograder.runtime.diagnosis.orders import Spot

WATCHER = "__autograder_watch__"  # the global through which watched code reports its values

_MOST_VISITS = 60  # of one expression: a training loop shows little that is new after that
_TINY = 1e-5
_MOST_LINES = 3000  # after which writes are no longer looked for
_PLAIN = (ast.Starred, ast.Slice, ast.JoinedStr, ast.FormattedValue, ast.Yield, ast.YieldFrom, ast.Await)

Line = tuple[str, int]


@dataclass
class Call:
    """A call that came from the check."""

    code: CodeType
    arguments: dict[str, Any]  # as they were passed
    written_at: dict[str, Line] = field(default_factory=dict)  # where each was first changed


class Watch:
    def __init__(self, state: list[Kept]) -> None:
        self.samples: dict[ast.AST, Sample] = {}  # the latest of each expression
        self.scopes: dict[Line, dict[str, Sample]] = {}
        self.not_finite: Spot | None = None
        self.nones: list[ast.AST] = []  # the expressions that were ever None, in that order
        self.drowned: Spot | None = None
        self.broadcasts: dict[ast.AST, Spot] = {}
        self.state_writes: list[tuple[Kept, Line]] = []
        self.calls: list[Call] = []
        self._untouched = list(state)
        self._nodes: list[tuple[Definition, Any]] = []
        self._values: dict[ast.AST, Any] = {}
        self._visits: Counter[object] = Counter()
        self._not_finite_in: Definition | None = None
        self._arguments: dict[str, tuple[Any, Any]] = {}  # of the call under way, each with its summary
        self._stack: list[Line] = []
        self._lines = 0

    def instrumented(self, definition: Definition) -> CodeType | None:
        """The definition's code, with each expression `e` turned into `WATCHER(number, e)`."""
        definition.function.__globals__[WATCHER] = self._see
        assert definition.tree
        tree = copy.copy(definition.tree)
        tree.body = [self._wrap(statement, definition) for statement in tree.body]
        return definition.compile(ast.fix_missing_locations(tree))

    def _wrap(self, node: Any, definition: Definition) -> Any:
        if isinstance(node, list):
            return [self._wrap(item, definition) for item in node]
        if not isinstance(node, ast.AST) or isinstance(node, (ast.JoinedStr, ast.pattern)):
            return node
        twin = copy.copy(node)
        for name, value in ast.iter_fields(node):
            setattr(twin, name, self._wrap(value, definition))
        if not _has_value(node, definition):
            return twin
        self._nodes.append((definition, node))
        number = ast.Constant(len(self._nodes) - 1)
        return ast.copy_location(ast.Call(ast.Name(WATCHER, ast.Load()), [number, twin], []), node)  # type: ignore[list-item]

    def _see(self, number: int, value: Any) -> Any:
        definition, node = self._nodes[number]
        self._visits[number] += 1
        if self._visits[number] <= _MOST_VISITS:
            self._values[node] = value
            self.samples[node] = sample_of(value)
            if value is None and node not in self.nones:
                self.nones.append(node)
            if isinstance(node, (ast.BinOp, ast.Call)) and not self.drowned:
                self.drowned = _drowned(definition, node, self._values)
            if isinstance(node, (ast.BinOp, ast.Compare, ast.Call, ast.Subscript)):
                self._inspect(definition, node, value)
            is_result = isinstance(definition.parent(node), ast.Return)
            if is_result and self._not_finite_in is definition and all(map(_is_finite, arrays_in(value))):
                self.not_finite = self._not_finite_in = None  # it did no harm, as in 1 / (1 + exp(1000))
        return value

    def _inspect(self, definition: Definition, node: Any, value: Any) -> None:
        result = as_array(value)
        if result is None:
            return
        is_square = result.ndim == 2 and result.shape[0] == result.shape[1] > 1
        is_first_overflow = not self.not_finite and not _is_finite(result)
        if not is_square and not is_first_overflow:
            return
        operands = {part: array for part in _operands(node) if (array := as_array(self._values.get(part))) is not None}
        if is_square and (sentence := _broadcast(definition, node, result, operands)):
            self.broadcasts.setdefault(node, definition.spot(node, sentence, is_observation=True))
        if is_first_overflow and operands and all(map(_is_finite, operands.values())):
            self.not_finite = definition.spot(node, _overflow(definition, node, result, operands), is_observation=True)
            self._not_finite_in = definition

    def observe(self, frame: FrameType, event: str) -> None:
        """Called before each line, and as each function starts and ends."""
        line = frame.f_code.co_filename, frame.f_lineno
        self._lines += 1
        if self._stack and self._lines < _MOST_LINES:
            self._look_for_writes(self._stack[-1])
        if event == "call":
            if not self._stack:
                self._begin_call(frame)
            self._stack.append(line)
        elif event == "return":
            self._stack.pop()
        else:
            self._stack[-1] = line
        self._visits[line] += 1
        if event != "call" and self._visits[line] <= 4:  # a loop's second round sees what its first one set
            self.scopes.setdefault(line, {}).update(samples_in_scope(frame.f_locals))

    def _begin_call(self, frame: FrameType) -> None:
        code, self._lines = frame.f_code, 0
        passed = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]}
        self._arguments = {name: (value, _deep_summary(value)) for name, value in passed.items()}
        self.calls.append(Call(code, {name: _copied(value) for name, value in passed.items()}))

    def _look_for_writes(self, line: Line) -> None:
        for name, (value, before) in list(self._arguments.items()):
            if _deep_summary(value) != before:
                self.calls[-1].written_at[name] = line
                del self._arguments[name]
        for kept in [kept for kept in self._untouched if kept.is_changed]:
            self.state_writes.append((kept, line))
            self._untouched = [other for other in self._untouched if other is not kept]


def _has_value(node: ast.AST, definition: Definition) -> bool:
    if not isinstance(node, ast.expr) or isinstance(node, _PLAIN):
        return False
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    return definition.places[node][1] != "func" and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _operands(node: Any) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.Call) and child is node.func and isinstance(child, ast.Attribute)
        is_index = isinstance(node, ast.Subscript) and child is node.slice and isinstance(child, ast.Tuple)
        yield from ast.iter_child_nodes(child) if is_method or is_index else [child]


def _is_finite(array: Array) -> bool:
    return bool(np.isfinite(array).all())


def _broadcast(definition: Definition, node: Any, result: Array, operands: dict[ast.AST, Array]) -> str:
    """The two common ways to get N by N values where N were meant."""
    shapes, size = [array.shape for array in operands.values()], len(result)
    if isinstance(node, (ast.BinOp, ast.Compare)) and sorted(shapes) == [(size,), (size, 1)]:
        return f"{definition.quote(node)} has shapes {shapes[0]} and {shapes[1]}, so the result is {result.shape}."
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple) and shapes[1:] == [(size,)]:
        rows, *_, columns = node.slice.elts
        if isinstance(rows, ast.Slice):
            picked = f"a whole column for each entry of {definition.quote(columns)}"
            return f"{definition.quote(node)} takes {picked}, so the result is {result.shape}."
    return ""


def _overflow(definition: Definition, node: Any, result: Array, operands: dict[ast.AST, Array]) -> str:
    part, values = list(operands.items())[-1]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 0.0)
    extent = f"is {low:.4g}" if low == high else f"runs from {low:.4g} to {high:.4g}"
    first = result[~np.isfinite(result)].flat[0]
    return f"{definition.quote(node)} is the first to give {first}; {definition.quote(part)} {extent}."


def _drowned(definition: Definition, node: Any, values: dict[ast.AST, Any]) -> Spot | None:
    """A tiny number that keeps another from 0, and that is the larger of the two."""
    name = getattr(getattr(node, "func", None), "attr", "")
    if not isinstance(getattr(node, "op", None), ast.Add) and name not in ("clip", "clamp", "maximum"):
        return None
    operands = [part for part in _operands(node) if as_array(values.get(part)) is not None]
    for guard in (part for part in operands if isinstance(part, (ast.Constant, ast.Name))):
        if type(floor := values[guard]) is float and 0 < floor <= _TINY and operands[0] is not guard:
            guarded = as_array(values[operands[0]])
            if guarded is not None and guarded.size and 0 <= (least := guarded.min()) < floor:
                sentence = f"{definition.quote(operands[0])} gets as small as {least:.3g}"
                return definition.spot(node, f"{sentence}, and then {definition.quote(guard)} outweighs it.")
    return None


def _deep_summary(value: Any) -> Any:
    return summary(value), [array.tobytes() for array in arrays_in(value)] if isinstance(value, (dict, list)) else None


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return value.copy() if isinstance(value, (np.ndarray, list)) else value
