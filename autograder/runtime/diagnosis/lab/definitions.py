"""The student's functions and methods, each with its syntax tree, and the means to run an edited one in its place."""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.runtime.diagnosis.orders import Spot
from autograder.runtime.loading.statements import code_objects
from autograder.runtime.loading.tracebacks import STUDENT_MARK

# What takes a node's place: the source of an expression or of statements, or statements of the tree itself.
Changes = Mapping[Any, str | list[ast.stmt]]

_LONGEST_QUOTE = 60


class Definition:
    """Replacing a function's `__code__` reaches every alias of it, and every object of its class."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.name = function.__qualname__
        self.original = self.code = function.__code__  # `code` includes the repairs that were kept
        self.filename = self.code.co_filename

    @cached_property
    def tree(self) -> ast.FunctionDef | None:
        """None where the source is gone, or is not that of a plain function."""
        first = self.original.co_firstlineno
        try:
            block = "".join(inspect.getblock(linecache.getlines(self.filename)[first - 1 :]))
            is_indented = block[:1].isspace()
            module = ast.increment_lineno(ast.parse("if 1:\n" * is_indented + block), first - 1 - is_indented)
        except Exception:  # the tokenizer has several errors of its own
            return None
        found = next((node for node in ast.walk(module) if isinstance(node, (ast.FunctionDef, ast.Lambda))), None)
        if isinstance(found, ast.Lambda):
            body = ast.copy_location(ast.Return(found.body), found.body)
            found = ast.copy_location(_parse_function("def anonymous(): pass"), outer := found)
            found.args, found.body = outer.args, [body]
        if found and ast.get_docstring(found) is not None and len(found.body) > 1:
            del found.body[0]
        return found

    @cached_property
    def places(self) -> dict[ast.AST, tuple[Any, str]]:
        """Each node's parent, and the parent's field that holds it."""
        assert self.tree
        return {
            child: (parent, field)
            for parent in ast.walk(self.tree)
            for field, value in ast.iter_fields(parent)
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST)
        }

    def parent(self, node: ast.AST) -> Any:
        return self.places[node][0]

    def statement_of(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent(node)
        return node

    def walk(self) -> Iterator[Any]:
        """The nodes of the body."""
        assert self.tree
        return (node for statement in self.tree.body for node in ast.walk(statement))

    @cached_property
    def unread_names(self) -> set[str]:
        """Of its parameters and variables."""
        assert self.tree
        names = [node for node in self.walk() if isinstance(node, ast.Name)]
        bound = {node.id for node in names} | {argument.arg for argument in self.tree.args.args}
        return bound - {node.id for node in names if isinstance(node.ctx, ast.Load)} - {"_", "self"}

    def holds(self, filename: str, line: int) -> bool:
        return (filename, line) in self.lines

    @cached_property
    def lines(self) -> set[tuple[str, int]]:
        last = max(line or 0 for code in code_objects(self.original) for _, _, line in code.co_lines())
        return {(self.filename, line) for line in range(self.original.co_firstlineno, last + 1)}

    def spot(self, node: Any, sentence: str, is_observation: bool = False) -> Spot:
        return Spot(self.filename, node.lineno, sentence, is_observation)

    def quote(self, node: Any) -> str:
        """The student's own text for a node, in backticks. It never shows an edit."""
        line = linecache.getline(self.filename, node.lineno).encode()
        text = line[node.col_offset : node.end_col_offset if node.end_lineno == node.lineno else None].decode().strip()
        is_whole = node.end_lineno == node.lineno and len(text) <= _LONGEST_QUOTE
        return f"`{text}`" if is_whole else f"`{text[:_LONGEST_QUOTE]}...`"

    def edited(self, changes: Changes, keep: bool = False) -> CodeType | None:
        """The code with these changes, unless that does not compile."""
        undo = []
        try:
            for node, new in changes.items():
                parent, field = self.places[node]
                old = getattr(parent, field)
                undo.append((parent, field, old))
                nodes = _parse_in_place_of(node, new) if isinstance(new, str) else new
                if isinstance(old, list):
                    setattr(parent, field, [part for item in old for part in (nodes if item is node else [item])])
                else:
                    setattr(parent, field, nodes[0])
            assert self.tree
            return self.compile(self.tree)
        except (SyntaxError, ValueError, TypeError):
            return None
        finally:
            if keep:
                del self.places
            else:
                for parent, field, old in reversed(undo):
                    setattr(parent, field, old)

    def compile(self, tree: ast.FunctionDef) -> CodeType | None:
        module, holder = self._surroundings
        holder.body[-1] = tree
        codes = code_objects(compile(module, self.filename, "exec", dont_inherit=True))
        code = next(code for code in codes if code.co_name == tree.name)
        return code if code.co_freevars == self.original.co_freevars else None

    @cached_property
    def _surroundings(self) -> tuple[ast.Module, Any]:
        """A method is compiled in a class of the same name, which `super()` and private names depend on."""
        owner = self.name.rpartition(".")[0].rpartition(".")[2]
        module = ast.parse(f"class {owner}: pass" if owner.isidentifier() else "pass")
        return module, module.body[0] if owner.isidentifier() else module


def _parse_function(source: str) -> ast.FunctionDef:
    [function] = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef)
    return function


def _parse_in_place_of(old: Any, source: str) -> list[Any]:
    nodes: list[Any] = ast.parse(source).body if isinstance(old, ast.stmt) else [ast.parse(source, mode="eval").body]
    if isinstance(getattr(old, "ctx", None), ast.Store):
        nodes[0].ctx = old.ctx
    for node in nodes:
        for part in ast.walk(node):
            vars(part).update(
                lineno=old.lineno,
                end_lineno=old.end_lineno,
                col_offset=old.col_offset,
                end_col_offset=old.end_col_offset,
            )
    return nodes


def student_modules(main: ModuleType) -> list[ModuleType]:
    return list(dict.fromkeys([main, *(other for other in list(sys.modules.values()) if _is_students(other))]))


def student_definitions(module: ModuleType, provided: list[str]) -> list[Definition]:
    """Those of every file of the student's, also behind decorators."""
    waiting: list[Any] = student_modules(module)
    found: dict[int, Any] = {}
    while waiting:
        value = waiting.pop()
        if id(value) not in found:
            found[id(value)] = value
            waiting += _parts(value, module)
    functions = [value for value in found.values() if type(value) is FunctionType and STUDENT_MARK in value.__globals__]
    return [
        Definition(function)
        for function in sorted(functions, key=lambda f: (f.__code__.co_filename, f.__code__.co_firstlineno))
        if not function.__code__.co_flags & inspect.CO_NESTED
        and function.__code__.co_filename.rpartition("/")[2] not in provided
        and linecache.getlines(function.__code__.co_filename)
    ]


def _is_students(value: Any) -> bool:
    return type(value) is ModuleType and STUDENT_MARK in vars(value)


def _parts(value: Any, main: ModuleType) -> list[Any]:
    """What `value` holds that may be, or lead to, a function of the student's."""
    if value is main or _is_students(value):
        return list(vars(value).values())
    if isinstance(value, type):
        members = vars(value).values()
        return [*members, *value.__bases__] if any(_is_written_by_student(member) for member in members) else []
    if isinstance(value, (staticmethod, classmethod)):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    wrapped = [inspect.getattr_static(value, "__wrapped__", None)] if callable(value) else []
    return wrapped + _enclosed(value) if _is_written_by_student(value) else wrapped


def _is_written_by_student(value: Any) -> bool:
    function = value.__func__ if isinstance(value, (staticmethod, classmethod)) else value
    return type(function) is FunctionType and STUDENT_MARK in function.__globals__


def _enclosed(function: Any) -> list[Any]:
    try:
        return [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
    except ValueError:  # a cell that was never filled
        return []
