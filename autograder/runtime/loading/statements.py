"""One top-level statement, and the names that it binds and mentions."""

import ast
import dis
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from types import CodeType

from autograder.runtime.loading.syntax_errors import compiled
from autograder.runtime.model.source import Location

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_STORE_GLOBAL = dis.opmap["STORE_GLOBAL"]


class Runs(Enum):
    """When Python would run a statement. One that it would not run may still supply a name that is missing."""

    ALWAYS = auto()
    AS_MAIN = auto()  # under `if __name__ == "__main__":`
    WHEN_IMPORTED = auto()  # under that statement's `else`
    NEVER = auto()  # in a cell that is only timed or written to a file, or that an export turned into comments


class Statement:
    """`filename` is a `Cell.filename`, and `flags` are those of the `__future__` imports above the statement."""

    def __init__(self, node: ast.stmt, filename: str = "", runs: Runs = Runs.ALWAYS, flags: int = 0) -> None:
        self.node, self.filename, self.runs, self.flags = node, filename, runs, flags
        self.is_definition = isinstance(node, DEFINITIONS)
        self.has_run = False

    @cached_property
    def location(self) -> Location:
        return Location.in_code(self.filename, self.node.lineno)

    @cached_property
    def code(self) -> CodeType:
        return compiled(self.node, self.filename, self.flags)

    @cached_property
    def binds(self) -> set[str]:
        """The names that it assigns, or assigns into."""
        if isinstance(self.node, DEFINITIONS):
            return {self.node.name}
        return {name for node in _outside_scopes(self.node) if (name := bound_by(node))}

    @cached_property
    def mentions(self) -> set[str]:
        return names_in(self.code)

    @cached_property
    def sets_globals(self) -> set[str]:
        """The names that its functions assign after declaring them `global`."""
        setters = (code for code in code_objects(self.code) if _STORE_GLOBAL in code.co_code[::2])
        return {step.argval for code in setters for step in dis.get_instructions(code) if step.opcode == _STORE_GLOBAL}

    @cached_property
    def is_instant(self) -> bool:
        """Whether running it calls nothing, so that it takes no time and changes only the names that it binds."""
        return _is_instant(self.node)

    def with_node(self, node: ast.stmt) -> "Statement":
        return Statement(node, self.filename, self.runs, self.flags)


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
    return False


def names_in(code: CodeType) -> set[str]:
    """Every global, attribute and name-like string in `code`."""
    names: set[str] = set()
    for inner in code_objects(code):
        names.update(inner.co_names)
        names.update(text for text in inner.co_consts if isinstance(text, str) and text.isidentifier())
    return names


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of the functions and classes inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def bound_by(node: ast.AST) -> str:
    """The name that this very node assigns, assigns into or deletes, if any."""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, (*DEFINITIONS, ast.MatchAs, ast.MatchStar)):
        return node.name or ""
    return root_name(node) if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)) else ""


def is_literal(value: ast.expr | None) -> bool:
    try:
        return value is None or ast.literal_eval(value) is not NotImplemented
    except (ValueError, TypeError, RecursionError):
        return False


def _is_instant(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            return all(map(is_literal, (*arguments.defaults, *arguments.kw_defaults)))
        case ast.Assign(targets, value):
            return all(isinstance(target, ast.Name) for target in targets) and is_literal(value)
        case ast.AnnAssign(ast.Name(), value=value) | ast.Expr(value):
            return is_literal(value)
    return isinstance(node, ast.Pass)


def _outside_scopes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Its nodes, without the insides of functions and classes, or the variables of comprehensions."""
    pending: list[ast.AST] = [statement]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            pending += ast.iter_child_nodes(node)
