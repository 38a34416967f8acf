"""One top-level statement, and the names that it binds and reads."""

import ast
import dis
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import CodeType

from autograder.runtime.loading.source import compiled

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
FILES = "<files>"  # the working folder, taken as one more variable
_READS_FILE = re.compile(r"open|load\w*|read\w*|fromfile|genfromtxt")


class Step:
    """A statement that runs whole or not at all. `guards` are the `if`, `try` and `with` statements around it."""

    def __init__(self, node: ast.stmt, place: str, guards: tuple[ast.stmt, ...] = ()) -> None:
        self.node, self.place, self.guards = node, place, guards
        self.where = f"{place}, line {node.lineno}"
        self.is_definition = isinstance(node, DEFINITIONS)
        self.is_free = not guards and _is_free(node)

    @cached_property
    def code(self) -> CodeType:
        return compiled(self.node, self.place)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """What it is made of, with the conditions that it runs under."""
        return [*ast.walk(self.node), *(node for guard in self.guards for node in _header(guard))]

    @cached_property
    def binds(self) -> set[str]:
        """Names that it assigns, or assigns into."""
        if isinstance(self.node, DEFINITIONS):
            return {self.node.name}
        return {name for node in ast.walk(self.node) if (name := bound_by(node))} - self.targets(ast.comprehension)

    @cached_property
    def mentions(self) -> set[str]:
        return names_in(self.code)

    @cached_property
    def calls(self) -> set[str]:
        return (
            set() if self.is_definition else {root_name(node.func) for node in self.nodes if isinstance(node, ast.Call)}
        )

    @cached_property
    def declared_global(self) -> set[str]:
        return {name for node in self.nodes if isinstance(node, ast.Global) for name in node.names}

    def targets(self, kind: type[ast.For | ast.comprehension]) -> set[str]:
        return {bound_by(part) for node in self.nodes if isinstance(node, kind) for part in ast.walk(node.target)}

    def reads(self, among: set[str]) -> set[str]:
        """Those of `among` that it reads as it runs."""
        tested = {n.id for guard in self.guards for n in _header(guard) if isinstance(n, ast.Name)}
        found = tested & among | _files_read(tested, among) | _globals_read(self.code, among)
        return found - self.targets(ast.For) if isinstance(self.node, ast.For) else found

    def reads_later(self, among: set[str]) -> set[str]:
        """Those of `among` that the functions in it read."""
        return {name for code in [*code_objects(self.code)][1:] for name in _globals_read(code, among)}


def names_in(code: CodeType) -> set[str]:
    """Every global, attribute and name-like string in `code`."""
    names: set[str] = set()
    for inner in code_objects(code):
        names.update(inner.co_names, (c for c in inner.co_consts if isinstance(c, str) and c.isidentifier()))
    return names


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def root_name(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, DEFINITIONS):
        return node.name
    return root_name(node) if isinstance(getattr(node, "ctx", None), ast.Store) else ""


def _globals_read(code: CodeType, among: set[str]) -> set[str]:
    found = _files_read(code.co_names, among)
    if not among.isdisjoint(code.co_names):  # disassembly is slow
        found |= {i.argval for i in dis.get_instructions(code) if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")} & among
    return found


def _files_read(names: Iterable[str], among: set[str]) -> set[str]:
    return {FILES} if FILES in among and any(map(_READS_FILE.fullmatch, names)) else set()


def _header(guard: ast.stmt) -> Iterator[ast.AST]:
    for part in [guard.test] if isinstance(guard, ast.If) else getattr(guard, "items", []):
        yield from ast.walk(part)


def _is_free(node: ast.stmt) -> bool:
    """Whether it takes no time and needs no other statement, so that it may as well run."""
    match node:
        case ast.FunctionDef(args=arguments):
            return all(map(_is_literal, (*arguments.defaults, *arguments.kw_defaults)))
        case ast.Assign(targets, value):
            return all(isinstance(target, (ast.Name, ast.Tuple)) for target in targets) and _is_literal(value)
        case ast.AnnAssign(value=value) | ast.Expr(value):
            return _is_literal(value)
    return isinstance(node, (*DEFINITIONS, *IMPORTS, ast.Pass))


def _is_literal(value: ast.expr | None) -> bool:
    try:
        return value is None or ast.literal_eval(value) is not NotImplemented
    except (ValueError, TypeError, RecursionError):
        return False
