"""Only the worker's warm-up still uses this."""

import ast
from collections.abc import Iterable

from autograder.runtime.loading.statements import Statement


class Plan:
    def __init__(self, statements: Iterable[tuple[ast.stmt, str]], wanted: list[str]) -> None:
        self.steps = [Statement(node, filename) for node, filename in statements]
