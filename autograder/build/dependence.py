"""What each check's result depends on in the reference. A rerun that carries an error forward is held to that."""

import ast
from decimal import Decimal

from msgspec.structs import replace

from autograder.course.solution import Solution
from autograder.runtime.grading.dependencies import Dependencies
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.config import Config

_CONTAINERS = {"set", "frozenset", "list", "tuple", "dict", "np", "numpy"}


def with_dependence(checks: list[Check], solution: Solution, config: Config) -> list[Check]:
    """`checks`, which know what they use, with their `builds_on` and `stated_answers`."""
    mentions: dict[str, set[str]] = {}
    for name, node in solution.definitions.items():
        mentions.setdefault(_last_part(name), set()).update(_names_in(node))
    dependencies = Dependencies(config, mentions)
    stated = _stated_answers(solution)
    return [
        replace(
            check,
            builds_on=dependencies.reached_by(check.uses, dependencies.before(check.question)),
            stated_answers=sorted(stated.intersection(check.uses)),
        )
        for check in checks
    ]


def _stated_answers(solution: Solution) -> set[str]:
    # Whatever else the reference reads may be filled in later, as an empty list or a class's attribute is.
    nodes = (node for file in solution.files.values() for node in ast.walk(file.tree))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    stated, computed = set(), set()
    for name, node in solution.definitions.items():
        if node.col_offset == 0 and solution.is_solution(name) and _is_stated(node) and not _is_quantity(node):
            stated.add(_last_part(name))
        else:
            computed.add(_last_part(name))
    return stated - computed - read


def _is_stated(definition: ast.stmt) -> bool:
    """Whether it is an answer that is written down, in a variable or in a function that only returns it."""
    if isinstance(definition, (ast.Assign, ast.AnnAssign)):
        return _is_literal(definition.value)
    if not isinstance(definition, ast.FunctionDef):
        return False
    *before, last = [statement for statement in definition.body if not _is_docstring(statement)] or [ast.Pass()]
    if not isinstance(last, ast.Return) or not all(map(_is_stated, before)):
        return False
    if isinstance(last.value, ast.Subscript) and isinstance(last.value.value, ast.Dict):
        return _is_literal(last.value.value)  # a table of answers, by the question's name
    return _is_literal(last.value, known={name for statement in before for name in _names_in(statement)})


def _is_quantity(definition: ast.stmt) -> bool:
    """Whether it is all numbers, and one has two significant digits or more.

    Students work out such a value, perhaps with their earlier code. A second guess helps only among a few options.
    """
    statements = definition.body if isinstance(definition, ast.FunctionDef) else [definition]
    nodes = [node for statement in statements if not _is_docstring(statement) for node in ast.walk(statement)]
    keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
    values = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in keys]
    numbers = [value for value in values if isinstance(value, (int, float)) and not isinstance(value, bool)]
    return numbers == values and any(len(Decimal(str(number)).normalize().as_tuple().digits) > 1 for number in numbers)


def _is_literal(value: ast.expr | None, known: set[str] | None = None) -> bool:
    if value is None:
        return False
    return _names_in(value) <= {*_CONTAINERS, "array", *(known or ())}


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _names_in(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return names | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def _last_part(name: str) -> str:
    return name.rpartition(".")[2]
