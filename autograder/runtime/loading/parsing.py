"""Turns the cells of one file into its top-level statements."""

import __future__

import ast
import io
import linecache
from collections.abc import Iterator

from autograder.runtime.loading import magics
from autograder.runtime.loading.statements import Runs, Statement, is_main_guard
from autograder.runtime.loading.syntax_errors import parse_tolerantly
from autograder.runtime.model.source import Cell

_Placed = Iterator[tuple[ast.stmt, Runs]]


def statements_of(cells: list[Cell], notes: list[str]) -> list[Statement]:
    """Each syntax error is explained in `notes`. The source goes into `linecache`, for tracebacks and `inspect`."""
    statements: list[Statement] = []
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if any(cell.number for cell in cells) else 0
    reads_outputs = any(cell.number and magics.reads_outputs(cell.text) for cell in cells)
    for count, cell in enumerate(cells, 1):
        linecache.cache[cell.filename] = (len(cell.text), None, io.StringIO(cell.text).readlines(), cell.filename)
        parsed = list(_parse_cell(cell, notes))
        if reads_outputs and parsed and not cell.text.rstrip().endswith(";"):
            parsed[-1] = magics.keeping_output(parsed[-1][0], count), parsed[-1][1]
        for node, runs in parsed:
            # Compiled on its own, any string would become the module's docstring.
            is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if not (is_comment and statements):
                flags |= _future_flags(node)
                statements.append(Statement(node, cell.filename, runs, flags))
    return statements


def _parse_cell(cell: Cell, notes: list[str]) -> _Placed:
    text = magics.as_python(cell.text)
    for node in parse_tolerantly(text, cell.filename, notes):
        yield from _take_apart(node, Runs.ALWAYS, cell, notes)


def _take_apart(node: ast.stmt, runs: Runs, cell: Cell, notes: list[str]) -> _Placed:
    """Smaller statements that do the same, so that each can fail or be cut short on its own."""
    if isinstance(node, ast.If) and is_main_guard(node) and runs is Runs.ALWAYS:
        for block, when in ((node.body, Runs.AS_MAIN), (node.orelse, Runs.WHEN_IMPORTED)):
            for inner in block:
                yield from _take_apart(inner, when, cell, notes)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            yield ast.copy_location(ast.Import([alias]), node), runs
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node), runs
    elif magic := magics.code_in(node):
        yield node, runs
        for inner in _parse_inside(magic, node, cell, notes):
            yield from _take_apart(inner, runs if magic.is_run else Runs.NEVER, cell, notes)
    else:
        yield node, runs


def _parse_inside(magic: magics.MagicCode, call: ast.stmt, cell: Cell, notes: list[str]) -> list[ast.stmt]:
    """A cell magic's code stands below it. In an exported script, it is a string on the line of the call."""
    stands_below = (call.end_lineno or 0) > call.lineno
    nodes = parse_tolerantly("\n" * call.lineno * stands_below + magic.code, cell.filename, notes)
    if not stands_below:
        for part in (part for node in nodes for part in ast.walk(node)):
            ast.copy_location(part, call)
    return nodes


def _future_flags(node: ast.stmt) -> int:
    match node:
        case ast.ImportFrom("__future__", [ast.alias(feature)]) if feature in __future__.all_feature_names:
            return int(getattr(__future__, feature).compiler_flag)
    return 0
