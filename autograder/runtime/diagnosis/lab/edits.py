"""Every small edit of a definition that could have changed the failing run."""

import ast
import itertools
from collections.abc import Iterator

from autograder.runtime.diagnosis.lab.edit import OMISSION, TERM, Context, Edit
from autograder.runtime.diagnosis.lab.omissions import omissions
from autograder.runtime.diagnosis.lab.rewrites import (
    exchanged_operands,
    formulas,
    slips_made_twice,
    unprepared_variables,
    variable_mix_ups,
)
from autograder.runtime.diagnosis.lab.slips import Options, slips
from autograder.runtime.diagnosis.lab.statement_edits import (
    forgotten_steps,
    forgotten_updates,
    moved,
    repeated,
    rewritten,
)

_NOT_VALUES = (ast.Slice, ast.Starred, ast.JoinedStr, ast.FormattedValue, ast.Lambda)


def edits_of(context: Context) -> Iterator[Edit]:
    definition = context.definition
    for node in list(definition.walk()):
        if isinstance(node, ast.stmt):
            yield from (Edit(rank, definition, node, changes) for rank, changes in moved(node, context))
            if context.has_run(node):
                yield from _distinct(node, rewritten(node, context), context)
                for changes in (*forgotten_steps(node, context), *forgotten_updates(node, context)):
                    yield Edit(OMISSION, definition, node, changes, adds_statement=True)
                yield from (Edit(TERM, definition, node, changes) for changes in repeated(node, context))
                for kind in (exchanged_operands, unprepared_variables):
                    for rank, changes in kind(node, context):
                        yield Edit(rank, definition, min(changes, key=lambda part: part.lineno), changes)
        elif _is_editable(node, context):
            options = (option for kind in (slips, omissions, formulas) for option in kind(node, context))
            yield from _distinct(node, options, context)
        if isinstance(node, ast.Assign) and context.has_run(node):
            yield from (Edit(rank, definition, node, changes) for rank, changes in variable_mix_ups(node, context))
    for parent in [definition.tree, *definition.walk()]:
        items = getattr(parent, "elts", getattr(parent, "body", None))
        for first, second in itertools.pairwise(items if isinstance(items, list) else []):
            if context.has_run(first):
                yield from (Edit(rank, definition, first, c) for rank, c in slips_made_twice(first, second))


def _is_editable(node: ast.AST, context: Context) -> bool:
    if not isinstance(node, ast.expr) or isinstance(node, _NOT_VALUES) or not context.has_run(node):
        return False
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    is_stored = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return not is_stored and context.definition.places[node][1] != "func" and not _is_library(node, context)


def _is_library(node: ast.AST, context: Context) -> bool:
    """Such as the `np` of `np.exp`. `np.random` is not, since a generator may belong in its place."""
    value = context.definition.function.__globals__.get(node.id) if isinstance(node, ast.Name) else None
    return type(value) is type(ast)


def _distinct(node: ast.AST, options: Options, context: Context) -> Iterator[Edit]:
    seen = {ast.unparse(node)}
    for rank, text in sorted(options, key=lambda option: option[0]):
        if text not in seen:
            seen.add(text)
            yield Edit(rank, context.definition, node, {node: text})
