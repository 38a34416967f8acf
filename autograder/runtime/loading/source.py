"""Only the worker's warm-up still uses this."""

import ast

from autograder.runtime.model.source import Cell


def parse(cell: Cell, notes: list[str]) -> list[ast.stmt]:
    return ast.parse(cell.text).body
