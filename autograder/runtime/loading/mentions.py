"""Which names each definition's code mentions, and so which other definitions a call to it can reach."""

import ast
from collections.abc import Iterable
from types import CodeType

from autograder.runtime.loading.statements import Runs, Statement, names_in

Mentions = dict[str, set[str]]


def mentions_of(statements: Iterable[Statement]) -> Mentions:
    found: Mentions = {}
    for statement in statements:
        is_class = isinstance(statement.node, ast.ClassDef)
        names = _mentions_of_class(statement, found) if is_class else statement.mentions
        for name in statement.binds if statement.runs is not Runs.NEVER else ():
            found.setdefault(name, set()).update(names)
    return found


def reach(name: str, mentions: Mentions) -> set[str]:
    """`name`, and the names that its code mentions, directly or not."""
    found, pending = {name}, [name]
    while pending:
        new = mentions.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _mentions_of_class(statement: Statement, methods: Mentions) -> set[str]:
    """Using a class reaches its bases, constructor and operators. Other methods go into `methods`, by their names."""
    assert isinstance(statement.node, ast.ClassDef)
    names = {node.id for base in statement.node.bases for node in ast.walk(base) if isinstance(node, ast.Name)}
    for member in map(statement.with_node, statement.node.body):
        if not member.is_definition:
            names |= member.mentions
    for body in _inner(statement.code):
        for method in _inner(body):
            methods.setdefault(method.co_name, set()).update(names_in(method))
            if method.co_name.startswith("__"):
                names |= {method.co_name, *names_in(method)}
            elif method.co_name == "forward" and statement.node.bases:  # which an inherited `__call__` runs
                names |= {f"{statement.node.name}.forward", *names_in(method)}
    return names


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]
