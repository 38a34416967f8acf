"""Edits of whole statements: their kind, their target, their place and their indentation."""

import ast
import copy
import itertools
from collections.abc import Iterator
from typing import Any

from autograder.runtime.diagnosis.lab.definitions import Changes
from autograder.runtime.diagnosis.lab.edit import OMISSION, REWRITE, SLIP, TERM, Context, altered, source, verbatim
from autograder.runtime.diagnosis.lab.slips import OPERATORS, Options, slips

_BLOCKS = (ast.For, ast.While, ast.If, ast.With)


def rewritten(node: ast.stmt, context: Context) -> Options:
    """Other statements that could stand in this one's place."""
    variables = [name for name, sample in context.scope(node).items() if sample.kind != "function"]
    text = ast.unparse(node)
    if not isinstance(node, (ast.Return, ast.FunctionDef)):
        yield (SLIP if isinstance(node, (ast.Break, ast.Continue)) else OMISSION), "pass"
    match node:
        case ast.AugAssign(target=target, value=value):
            yield SLIP, f"{ast.unparse(target)} = {ast.unparse(ast.BinOp(target, node.op, value))}"
            yield SLIP, f"{ast.unparse(target)} = {source(value)}"
            yield from ((SLIP, altered(node, op=other())) for other in OPERATORS.get(type(node.op), ()))
            yield from ((rank, altered(node, target=verbatim(other))) for rank, other in _targets(target, context))
        case ast.Assign(targets=[target], value=value):
            name = ast.unparse(target)
            if not isinstance(target, ast.Tuple):
                yield from ((SLIP, f"{name} = {name} {operator} {source(value)}") for operator in "+-*")
                yield OMISSION, f"{name}[...] = {source(value)}"
                yield TERM, f"{name} = {source(value)} if {name} is None else {name} + {source(value)}"
                yield TERM, f"{name}, _ = {source(value)}"
            yield from ((rank, altered(node, targets=[verbatim(other)])) for rank, other in _targets(target, context))
        case ast.For(target=ast.Tuple() as target):
            yield from ((rank, altered(node, target=verbatim(other))) for rank, other in _targets(target, context))
        case ast.Expr(value=value):
            yield SLIP, f"return {source(value)}"
            yield from ((OMISSION, f"{name} = {source(value)}") for name in variables)
        case ast.Return(value=ast.expr() as value):
            yield OMISSION, source(value)
            yield from ((OMISSION, f"{name} = {source(value)}") for name in variables)
        case ast.Break() | ast.Continue():
            yield SLIP, "continue" if isinstance(node, ast.Break) else "break"
        case ast.If(orelse=[]):
            yield OMISSION, ast.unparse(ast.While(node.test, node.body, []))
        case ast.While(orelse=[]):
            yield OMISSION, ast.unparse(ast.If(node.test, node.body, []))
    if not isinstance(node, (*_BLOCKS, ast.FunctionDef)):
        yield from _renamed(node, context)
    if _block_of(node, context)[-1] is node and not isinstance(node, (ast.Return, ast.Raise, *_BLOCKS)):
        yield TERM, f"{text}\nbreak"
        counters = [name for name, sample in context.scope(node).items() if sample.kind == "int"]
        yield from ((REWRITE, f"{text}\n{name} += 1") for name in counters)
    parent = context.definition.parent(node)
    if isinstance(parent, ast.FunctionDef) and parent.body[-1] is node and not isinstance(node, ast.Return):
        results = [name for name in context.whole_scope if name != "self"]
        yield from ((OMISSION, f"{text}\nreturn {name}") for name in results)
        pairs = (f"{first}, {second}" for first in results for second in results if "." not in first + second)
        yield from ((TERM, f"{text}\nreturn {pair}") for pair in pairs)


def _targets(target: ast.expr, context: Context) -> Options:
    if isinstance(target, (ast.Tuple, ast.Subscript)):
        yield from ((rank, other) for rank, other in slips(target, context) if rank == SLIP)
    if isinstance(target, (ast.Name, ast.Attribute)):
        names = [*context.whole_scope, *context.unset_names, f"self.{ast.unparse(target)}"]
        yield from ((OMISSION, name) for name in names)


def _renamed(node: ast.stmt, context: Context) -> Options:
    """A pasted line, with a stale variable in several places."""
    scope = context.scope(node)
    uses = [part for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in scope]
    for old in dict.fromkeys(use.id for use in uses):
        if sum(use.id == old for use in uses) > 1:
            for new in (name for name, sample in scope.items() if sample.kind == scope[old].kind):
                twin = copy.deepcopy(node)
                for part in ast.walk(twin):
                    if isinstance(part, ast.Name) and part.id == old:
                        part.id = new
                yield SLIP, ast.unparse(twin)


def moved(node: ast.stmt, context: Context) -> Iterator[tuple[int, Changes]]:
    """The same statement, indented otherwise or put elsewhere."""
    block, parent = _block_of(node, context), context.definition.parent(node)
    place = block.index(node)
    if isinstance(parent, _BLOCKS) and block is parent.body:
        if place:
            yield SLIP, {parent: [_with_body(parent, block[:place]), *block[place:]]}
        if len(block) > 1:
            rest = _with_body(parent, [other for other in block if other is not node])
            yield SLIP, {parent: [node, rest]}
            yield OMISSION, {parent: [rest, node]}
    if place and isinstance(before := block[place - 1], _BLOCKS):
        for end in range(place + 1, min(place + 3, len(block)) + 1):
            indented = _with_body(before, before.body + block[place:end])
            yield SLIP, {before: [indented], **{other: [] for other in block[place:end]}}
    for later in block[place + 1 :]:
        if isinstance(later, _BLOCKS):
            yield OMISSION, {node: [], later: [_with_body(later, [node, *later.body])]}
        if not isinstance(later, ast.Return):
            yield (SLIP if later is block[place + 1] else OMISSION), {node: [], later: [later, node]}
    for earlier in block[: max(0, place - 1)]:
        yield OMISSION, {node: [], earlier: [node, earlier]}
    if isinstance(node, ast.If):
        yield OMISSION, {node: node.body}


def repeated(node: ast.stmt, context: Context) -> Iterator[Changes]:
    """An earlier assignment once more, since what it was worked out from has changed on the way here."""
    block = _block_of(node, context)
    before = block[: block.index(node)]
    for place, earlier in enumerate(before):
        is_used = isinstance(earlier, ast.Assign) and _names([earlier], ast.Store) & _names([node], ast.Load)
        if is_used and _names([earlier], ast.Load) & _names(before[place + 1 :], ast.Store):
            yield {node: [earlier, node]}


def forgotten_updates(node: ast.stmt, context: Context) -> Iterator[Changes]:
    """At a loop's end, for a variable that was set up before the loop and that the loop only reads."""
    loop, scope = context.definition.parent(node), context.scope(node)
    if isinstance(loop, (ast.For, ast.While)) and loop.body[-1] is node:
        block = _block_of(loop, context)
        changing = _names([loop], ast.Store) & scope.keys()
        fixed = _names(block[: block.index(loop)], ast.Store) & _names([loop], ast.Load) & scope.keys() - changing
        for name, other in itertools.product(sorted(fixed), sorted(changing)):
            if scope[name].family == scope[other].family and scope[name].shape == scope[other].shape:
                yield {node: [node, _statement_at(node, f"{name} = {other}")]}


def _statement_at(node: ast.stmt, text: str) -> ast.stmt:
    [statement] = ast.parse(text).body
    for part in ast.walk(statement):
        ast.copy_location(part, node)
    return statement


def _names(statements: list[ast.stmt], use: type) -> set[str]:
    nodes = (part for statement in statements for part in ast.walk(statement))
    return {part.id for part in nodes if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def forgotten_steps(node: ast.stmt, context: Context) -> Iterator[Changes]:
    """A call such as `optimizer.zero_grad()` before the statement, or after the last one of a block."""
    for name, sample in context.scope(node).items():
        for step in sample.steps:
            call = _statement_at(node, f"{name}.{step}()")
            yield {node: [call, node]}
            if _block_of(node, context)[-1] is node and not isinstance(node, ast.Return):
                yield {node: [node, call]}


def _block_of(node: ast.stmt, context: Context) -> list[ast.stmt]:
    block: list[ast.stmt] = getattr(*context.definition.places[node])
    return block


def _with_body(block: Any, body: list[ast.stmt]) -> Any:
    twin = copy.copy(block)
    twin.body = body
    return twin
