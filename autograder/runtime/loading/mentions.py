"""Which names each definition's code mentions, and so which other definitions a call to it can reach."""

import ast
from collections.abc import Iterable
from types import CodeType

from autograder.runtime.loading.steps import Step, names_in

Mentions = dict[str, set[str]]


def mentions_of(steps: Iterable[Step]) -> Mentions:
    """Using a class reaches its constructor and operators. Other methods are reached by their own names."""
    found: Mentions = {}
    for step in steps:
        names = step.mentions
        if isinstance(step.node, ast.ClassDef):
            parts = (Step(node, step.place) for node in step.node.body)
            names = {node.id for base in step.node.bases for node in ast.walk(base) if isinstance(node, ast.Name)}
            names = names.union(*(part.mentions for part in parts if not part.is_definition))
            for method in (method for body in _inner(step.code) for method in _inner(body)):
                found.setdefault(method.co_name, set()).update(names_in(method))
                if method.co_name.startswith("__"):
                    names |= {method.co_name, *names_in(method)}
        for name in step.binds:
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


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]
