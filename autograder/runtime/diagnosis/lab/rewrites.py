"""Edits that go beyond one token: a variable used for two things, the same slip made twice, another formula."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from autograder.runtime.diagnosis.lab.definitions import Changes
from autograder.runtime.diagnosis.lab.edit import OMISSION, REWRITE, SLIP, TERM, Context, source
from autograder.runtime.diagnosis.lab.omissions import broadcasts, wrapped
from autograder.runtime.diagnosis.lab.samples import Sample
from autograder.runtime.diagnosis.lab.slips import Options, operator_slips, slips

Rewrites = Iterator[tuple[int, Changes]]

_MOST_OPERANDS = 16  # of one statement, that are exchanged
_MOST_VARIABLES = 8  # that formulas are made of


def variable_mix_ups(node: ast.Assign, context: Context) -> Rewrites:
    """One name where there should be two, and two where there should be one."""
    stored = [part for part in ast.walk(node.targets[0]) if isinstance(part, ast.Name) and _is_stored(part)]
    names = [part for part in context.definition.walk() if isinstance(part, ast.Name)]
    later = [part for part in names if part.lineno > (node.end_lineno or 0) and part.id in {s.id for s in stored}]
    later.sort(key=lambda part: (part.lineno, part.col_offset))
    if any(part.id in context.scope(node) for part in stored):
        choices = [later[:count] for count in range(1, len(later) + 1)] + [[use] for use in later[1:]]
        for uses in choices[:12]:
            yield SLIP, {part: f"__new_{part.id}__" for part in (*stored, *uses)}
    for target in stored:
        own = context.whole_scope.get(target.id)
        for other, sample in context.whole_scope.items():
            if own and sample.kind == own.kind and other != target.id:
                yield OMISSION, {part: other for part in names if part.id == target.id}
    if isinstance(node.targets[0], ast.Name) and (uses := [part for part in later if not _is_stored(part)]):
        yield SLIP, dict.fromkeys(uses, source(node.value))  # it was worked out once, and is needed afresh


def _is_stored(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


def exchanged_operands(statement: ast.stmt, context: Context) -> Rewrites:
    """Two like values of one statement, each in the other's place."""
    operands = [part for part in _own_nodes(statement) if isinstance(part, (ast.Name, ast.Attribute))]
    for first, second in itertools.combinations(operands[:_MOST_OPERANDS], 2):
        own, are_apart = context.sample(first), first not in ast.walk(second) and second not in ast.walk(first)
        if own and are_apart and _is_like(context.sample(second), own) and source(first) != source(second):
            yield TERM, {first: source(second), second: source(first)}


def unprepared_variables(statement: ast.stmt, context: Context) -> Rewrites:
    """A variable that needed one more step first, which no edit of just one of its uses makes up for."""
    names = [part for part in context.definition.walk() if isinstance(part, ast.Name)]
    read = {part.id: part for part in _own_nodes(statement) if part in names and context.sample(part)}
    for name, use in read.items():
        mentions = sorted((part for part in names if part.id == name), key=lambda part: (part.lineno, _is_stored(part)))
        earlier = [part for part in mentions if part.lineno < statement.lineno]
        uses = list(itertools.takewhile(lambda part: not _is_stored(part), mentions[len(earlier) :]))
        # One that was set in this definition is prepared by an edit of the line that sets it.
        if (own := context.sample(use)) and own.has_operators and len(uses) > 1 and not earlier and name != "self":
            forms = [text for _, text in wrapped(name, own)] + [f"{each}({name})" for each in context.functions(1)]
            yield from ((REWRITE, dict.fromkeys(uses, form)) for form in forms)


def _own_nodes(statement: ast.stmt) -> list[Any]:
    """Without those of the statements inside it."""
    parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
    return [node for part in parts for node in ast.walk(part)]


def slips_made_twice(first: Any, second: Any) -> Rewrites:
    """In two neighbouring items or statements, of which the second was most likely pasted."""
    one: Any
    other: Any
    for one, other in zip(ast.walk(first), ast.walk(second)):
        if type(one) is not type(other):
            return
        if isinstance(one, ast.BinOp):
            pairs = zip(operator_slips(one), operator_slips(other))
            yield from ((OMISSION, {one: a, other: b}) for (_, a), (_, b) in pairs)
        elif isinstance(one, ast.AugAssign):
            yield SLIP, {part: f"{source(part.target)} = {source(part.value)}" for part in (one, other)}
            expanded = ((part, ast.BinOp(part.target, part.op, part.value)) for part in (one, other))
            yield SLIP, {part: f"{source(part.target)} = {source(value)}" for part, value in expanded}


def formulas(node: Any, context: Context) -> Options:
    """Other ways to get a value of the same shape, out of what is at hand."""
    own, definition = context.sample(node), context.definition
    inner = [part for part in ast.walk(node) if part is not node and context.sample(part)]
    yield from ((SLIP, source(part)) for part in inner if own and _is_like(context.sample(part), own))
    if not own or not own.has_operators or isinstance(node, ast.Constant):
        return
    if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):  # something is around an operand instead of in it
        for part in (part for part in ast.iter_child_nodes(node) if part in inner):
            text = source(part)
            yield from ((TERM, form) for form in (f"-{text}", f"~{text}", f"1 - {text}", f"1 / {text}"))
            yield from ((REWRITE, f"{function}({text})") for function in context.functions(1))
            yield from ((REWRITE, other) for rank, other in slips(part, context) if rank == SLIP)
            if isinstance(part, ast.Call) and len(part.args) == 1:
                yield TERM, f"{source(part.func)}(-{source(part.args[0])})"
    if isinstance(definition.parent(node), (ast.stmt, ast.Tuple, ast.Lambda)):
        others = (part for part in definition.walk() if _is_like(context.sample(part), own))
        yield from ((TERM, source(part)) for part in others)
        for formula in _combinations(own, context.scope(node)):
            yield REWRITE, formula
            yield from ((REWRITE, f"{function}({formula})") for function in context.functions(1) if "@" in formula)


def _is_like(sample: Sample | None, own: Sample) -> bool:
    return sample is not None and (sample.kind, sample.shape) == (own.kind, own.shape)


def _combinations(own: Sample, scope: dict[str, Sample]) -> Iterator[str]:
    arrays = [(name, sample.shape) for name, sample in scope.items() if sample.kind == "array"][:_MOST_VARIABLES]
    for (a, a_shape), (b, b_shape) in itertools.permutations(arrays, 2):
        if a_shape == own.shape and broadcasts(a_shape, b_shape):
            yield from (f"{a} {operator} {b}" for operator in "*-+/")
            yield f"{a} * ({b} > 0)"
        for left, left_shape in ((a, a_shape), (f"{a}.T", a_shape[::-1])):
            for right, right_shape in ((b, b_shape), (f"{b}.T", b_shape[::-1])):
                if left_shape[-1] == right_shape[0] and left_shape[:-1] + right_shape[1:] == own.shape:
                    yield f"{left} @ {right}"
