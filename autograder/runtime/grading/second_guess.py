"""Tells a rerun that a correction mended from one in which student code merely tried another answer.

Code can always tell that it is in a rerun, if only by calling the corrected definition, so nothing here hides that.
"""

import ast

from msgspec.structs import replace

from autograder.runtime.grading.case_runner import Run
from autograder.runtime.model.source import Swap


def changes_an_answer(first: Run, rerun: Run) -> bool:
    """Whether an answer that depends on no code, such as a multiple choice, differs between the two."""
    return any(before != after for before, after in zip(first.answers, rerun.answers))


def decoy(correction: Swap) -> Swap:
    """Looks like `correction`, but nothing in it works. A case that does as well with it never used the correction."""
    return replace(correction, statements=[_broken(statement) for statement in correction.statements])


def _broken(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            after_docstring = 1 if ast.get_docstring(node) else 0
            # Not an `Exception`, which honest code may catch in order to fall back on something else.
            # The condition keeps Python from dropping the rest of the body as unreachable.
            node.body[after_docstring:after_docstring] = ast.parse("if SystemExit: raise SystemExit").body
        if isinstance(node, (ast.Module, ast.ClassDef)):
            node.body = [_without_value(statement) for statement in node.body]
    return ast.unparse(tree)


def _without_value(statement: ast.stmt) -> ast.stmt:
    """What is neither a definition nor an import binds its names to None instead."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)):
        return statement
    names = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return ast.parse(" = ".join([*names, "None"])).body[0]
