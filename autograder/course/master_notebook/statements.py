"""The top-level statements of a master notebook's code, and the names that each reads, binds and changes."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from autograder.course.master_notebook.model import Cell, Refused
from autograder.runtime.loading import magics
from autograder.runtime.loading.statements import DEFINITIONS

_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ONLY_SHOWS = re.compile(r"print|display|(plt|sns)\..*|.*assert.*|.*\.(head|tail|show|describe|info|plot.*|hist)")
_RUNS_ITS_CELL = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*")
OTTER_CALL = re.compile(
    r"^(import otter\b.*|from otter\b.*|grader = otter\.Notebook\(.*\).*|grader\.\w+\(.*\).*)$", re.M
)


@dataclass(eq=False)
class Statement:
    cell: Cell
    node: ast.stmt

    @cached_property
    def source(self) -> str:
        return ast.unparse(self.node)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom))

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_solution(self) -> bool:
        """Whether students write any of it."""
        return any(self.node.lineno <= line <= (self.node.end_lineno or 0) for line in self.cell.solution_lines)

    @cached_property
    def binds(self) -> set[str]:
        names = set()
        for node in _own_nodes(self.node):
            if isinstance(node, DEFINITIONS):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
        return names

    @cached_property
    def changes(self) -> set[str]:
        """The objects that it assigns into, or gives to a call that is made only for its effect."""
        changed: list[ast.expr] = []
        for node in _own_nodes(self.node):
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                    changed.append(node)
                case ast.Expr(ast.Call(function, arguments)) if not _ONLY_SHOWS.fullmatch(ast.unparse(function)):
                    changed += [function.value] if isinstance(function, ast.Attribute) else arguments[:1]
        return set(map(_root, changed)) - {""}

    @cached_property
    def reads(self) -> set[str]:
        """The global names that it reads, as it runs or in its functions."""
        augmented = {_root(node.target) for node in _own_nodes(self.node) if isinstance(node, ast.AugAssign)}
        at_once = {symbol.get_name() for symbol in self._symbols.get_symbols() if symbol.is_referenced()}
        return at_once | augmented | self.used_by_functions

    @cached_property
    def used_by_functions(self) -> set[str]:
        tables, names = self._symbols.get_children(), set()
        for table in tables:
            tables += table.get_children()
            names |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
        return names

    @cached_property
    def _symbols(self) -> symtable.SymbolTable:
        return symtable.symtable(self.source, "<cell>", "exec")

    def holds(self, kind: type[ast.AST] | tuple[type[ast.AST], ...]) -> bool:
        return any(isinstance(node, kind) for node in ast.walk(self.node))


def as_python(source: str) -> str:
    """A cell's source without IPython's magics and Otter's calls, with each line where it was."""
    text = OTTER_CALL.sub("", magics.as_python(_RUNS_ITS_CELL.sub(r"\1", source)))
    try:
        ast.parse(text)
    except (SyntaxError, ValueError):
        return magics.without_line_magics(text)
    return text


def statements(cell: Cell, source: str) -> list[Statement]:
    text = as_python(source)
    try:
        compile(text, "<cell>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        message = f"{type(error).__name__}: {error.args[0]}."
        raise Refused(cell.number, message, getattr(error, "lineno", None)) from None
    return [Statement(cell, node) for node in ast.parse(text).body]


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is in the notebook's own scope."""
    yield node
    for child in () if isinstance(node, _SCOPES) else ast.iter_child_nodes(node):
        yield from _own_nodes(child)


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
