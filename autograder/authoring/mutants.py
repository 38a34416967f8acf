"""Small changes to the reference's solution regions, which good checks should notice."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course.solution import Solution, SolutionFile
from autograder.runtime.model.layout import qualified

_OPERATORS: dict[type, type] = {ast.Add: ast.Sub, ast.Mult: ast.Div, ast.And: ast.Or}
_OPERATORS |= {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq, ast.In: ast.NotIn}
_OPERATORS |= {after: before for before, after in _OPERATORS.items()}
_OPERATORS |= dict.fromkeys((ast.FloorDiv, ast.MatMult, ast.Pow), ast.Mult)
_OPPOSITES = {"max": "min", "argmax": "argmin", "maximum": "minimum"}
_OPPOSITES |= {"sum": "mean", "zeros": "ones", "zeros_like": "ones_like"}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}


@dataclass(frozen=True)
class Mutant:
    definition: str
    file: str
    line: int
    source: dict[str, str]  # of every file
    diff: str


def mutants(solution: Solution) -> list[Mutant]:
    return [mutant for module, file in solution.files.items() for mutant in _mutants_of(file, module, solution.texts)]


def _mutants_of(solution: SolutionFile, module: str, texts: dict[str, str]) -> list[Mutant]:
    found: dict[str, Mutant] = {}
    lines = solution.text.encode().split(b"\n")  # columns count bytes
    for node in ast.walk(solution.tree):
        if not isinstance(node, (ast.expr, ast.stmt)) or not any(node.lineno in region for region in solution.regions):
            continue
        owners = [
            name
            for name, owner in solution.definitions.items()
            if owner.lineno <= node.lineno <= (owner.end_lineno or 0)
        ]
        last = node.end_lineno or node.lineno
        for change in _changes(node):
            needs_brackets = isinstance(change, (ast.BinOp, ast.BoolOp, ast.IfExp))
            text = f"({ast.unparse(change)})" if needs_brackets else ast.unparse(change)
            new = lines[node.lineno - 1][: node.col_offset] + text.encode() + lines[last - 1][node.end_col_offset :]
            source = b"\n".join([*lines[: node.lineno - 1], new, *lines[last:]]).decode()
            diff = [f"- {line.strip()}" for line in solution.lines[node.lineno - 1 : last]]
            diff.append(f"+ {new.decode().strip()}")
            if source != solution.text:
                definition, changed = qualified(module, owners[-1]) if owners else "", texts | {solution.name: source}
                found.setdefault(source, Mutant(definition, solution.name, node.lineno, changed, "\n".join(diff)))
    return sorted(found.values(), key=lambda mutant: mutant.line)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPERATORS:
            yield changed(op=_OPERATORS[type(op)]())
        case ast.Compare(ops=[comparison]) if type(comparison) in _OPERATORS:
            yield changed(ops=[_OPERATORS[type(comparison)]()])
        case (
            ast.UnaryOp(operand=inner)
            | ast.Attribute(value=inner, attr="T")
            | ast.Call(ast.Attribute(inner, "copy"), [])
        ):
            yield inner
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield changed(attr=_OPPOSITES[name])
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(
                1 - number if number in (0, 1) else number + 1 if isinstance(number, int) else number * 2
            )
        case ast.Return(ast.Tuple(items)):
            for index, item in enumerate(items):
                yield ast.Return(ast.Tuple([*items[:index], _zeros(item), *items[index + 1 :]], ast.Load()))
        case ast.Return(value) if value:
            yield ast.Return(_zeros(value))
    match node:  # dropped terms
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
            yield from (left, right)
        case ast.BinOp(left, ast.Div() | ast.Pow()):
            yield left
        case ast.AugAssign(target, _, value):
            yield from (ast.Pass(), ast.fix_missing_locations(ast.Assign([target], value)))
        case ast.Expr(ast.Call()):
            yield ast.Pass()


def _zeros(value: ast.expr) -> ast.expr:
    return ast.BinOp(ast.Constant(0), ast.Mult(), value)
