"""Chooses which top-level statements run: the definitions, and what graded definitions rely on.

The rest is left out unrun, rather than timed, so that a score never depends on the machine's speed.
"""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator

from autograder.runtime.loading.needs import Needs
from autograder.runtime.loading.steps import Step

_BRANCHING = (ast.If, ast.Try, ast.With)
_BLOCKS = ("body", "orelse", "finalbody")


class Plan:
    """`wanted` are the names that others use. `graded` are those among them that checks call, by default all."""

    def __init__(
        self, statements: Iterable[tuple[ast.stmt, str]], wanted: Collection[str], graded: Collection[str] = ()
    ):
        top = [Step(part, place) for node, place in statements for part in _split_import(node)]
        top = _open_main_guards(top, set(wanted))
        leaves = [leaf for step in top for leaf in _leaves(step)]
        kept = {step for step in leaves if step.is_free}
        if len(kept) < len(leaves):
            kept |= Needs(leaves, set(wanted), set(graded or wanted)).steps()
        self._kept = {id(step.node) for step in kept}
        self.skipped = [step for step in leaves if step not in kept]
        self.steps = [step for step in top if self._prune(step.node)]

    def _prune(self, node: ast.stmt) -> bool:
        """Cut what is not kept out of `node`, and say whether anything is left."""
        if not isinstance(node, _BRANCHING):
            return id(node) in self._kept
        blocks = _blocks(node)
        kept = [[inner for inner in block if self._prune(inner)] for block in blocks]
        for block, rest in zip(blocks, kept):
            block[:] = rest or [ast.copy_location(ast.Pass(), node)]
        return any(kept)


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
    return False


def _split_import(node: ast.stmt) -> list[ast.stmt]:
    """So that one missing library in `import numpy, pandas` does not take the other with it."""
    if isinstance(node, ast.Import) and len(node.names) > 1:
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _open_main_guards(steps: list[Step], wanted: set[str]) -> list[Step]:
    """What is under `if __name__ == "__main__"` is a last resort for names that are missing: a notebook runs it."""
    opened = []
    for step in steps:
        if not (isinstance(step.node, ast.If) and is_main_guard(step.node)):
            opened.append(step)
            continue
        body, otherwise = ([Step(node, step.place) for node in block] for block in (step.node.body, step.node.orelse))
        others = [other for other in steps + otherwise if not is_main_guard(other.node)]
        taken = set(vars(builtins)).union(*(other.binds for other in others))
        missing = wanted.union(*(other.mentions for other in others if other.is_definition)) - taken
        helpers = {name: other for other in others if other.is_definition for name in other.binds}
        sets = {
            inner: inner.binds.union(*(helpers[name].declared_global for name in inner.calls & helpers.keys()))
            for inner in body
        }
        if any(sets[inner] & missing for inner in body):
            opened += [inner for inner in body if sets[inner] and not sets[inner] & taken]
        opened += otherwise
    return opened


def _blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    owners = [node, *getattr(node, "handlers", ())]
    return [block for owner in owners for field in _BLOCKS if (block := getattr(owner, field, None))]


def _leaves(step: Step) -> Iterator[Step]:
    if not isinstance(step.node, _BRANCHING):
        yield step
        return
    for block in _blocks(step.node):
        for inner in block:
            yield from _leaves(Step(inner, step.place, (*step.guards, step.node)))
