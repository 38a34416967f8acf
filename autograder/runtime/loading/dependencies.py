"""A coarse test of whether graded code might depend on a top-level statement. When in doubt, it says yes.

A statement might matter if it assigns a name that graded code needs, or so much as mentions a needed variable that
can change. All that such a statement mentions is then needed too, so a chain of names covers any alias. Order is
ignored, and the names of all files are taken as one namespace.
"""

import ast
import dis
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.loading.statements import IMPORTS, Statement, bound_by, code_objects, is_literal, root_name

# Three things besides variables carry a value from one statement to another. Each counts as one more variable.
_OUTSIDE = "<files and the environment>"
_GENERATOR = "<the global random generators>"
_ANYTHING = "<any name>"

_REACHES_OUTSIDE = re.compile(
    r"open|(load|read|save|write|dump|to_csv|to_pickle|to_json)\w*|(from|to)file|genfromtxt|memmap|exists|is_?(file|dir)"
    r"|(mk|make|ch|list|scan|iter)dirs?|i?glob|shutil|shelve|sqlite3|environ|getenv|putenv|builtins|run_\w+_magic"
)
_OWN_GENERATOR = re.compile(r"default_rng|[A-Z]\w*")
_LOOKS_UP_ANYTHING = {"globals", "eval", "exec"}
_STATELESS_DECORATORS = {"property", "staticmethod", "abstractmethod", "setter"}
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, range, np.number, np.bool_)


@dataclass
class _Names:
    reads: set[str]
    writes: set[str]


class Dependencies:
    """`files` holds each file's statements. `is_ours` tells the handout's own, which only look at a student's names."""

    def __init__(self, files: list[list[Statement]], graded: Collection[str], is_ours: Callable[[Statement], bool]):
        self._graded, self._is_ours = set(graded), is_ours
        self._is_seeded = any("seed" in statement.mentions for file in files for statement in file)
        self._binders: dict[str, list[Statement]] = {}
        self._own: dict[Statement, _Names] = {}
        bound = [set().union(*(statement.binds for statement in file)) for file in files]
        for number, file in enumerate(files):
            elsewhere = set().union(*bound[:number], *bound[number + 1 :])
            for statement in file:
                self._own[statement] = self._names_of(statement, elsewhere)
                for name in statement.binds | self._own[statement].writes:
                    self._binders.setdefault(name, []).append(statement)
        self._effects = {statement: self._effects_of(statement) for statement in self._own}

    def graded_code(self) -> list[Statement]:
        """The statements that define the graded names, and the functions and classes that those can reach."""
        definers = [statement for name in self._graded for statement in self._binders.get(name, ())]
        reached = self._definitions_behind(self._graded.union(*(self._own[definer].reads for definer in definers)))
        return list(dict.fromkeys([*definers, *reached]))

    def graded_needs(self) -> set[str]:
        """The names that graded code reads, and does not set for itself."""
        code = self.graded_code()
        reads = self._graded.union(*(self._own[statement].reads for statement in code))
        return reads.difference(*(statement.sets_globals for statement in code))

    def might_matter(self, statement: Statement, values: dict[str, Any]) -> bool:
        """`values` are those of its module's names, as they are now."""
        return statement not in self._own or statement in self.mattering(values)

    def mattering(self, values: dict[str, Any]) -> set[Statement]:
        needed = self._graded.union(*(self._own[found].reads for found in self._definitions_behind(self._graded)))
        found: set[Statement] = set()
        while _ANYTHING not in needed:
            variables = {name for name in needed if self._can_change(name, values)}
            new = [
                statement
                for statement, effects in self._effects.items()
                if statement not in found and self._touches(statement, effects, needed, variables, values)
            ]
            if not new:
                return found
            found.update(new)
            for statement in new:
                needed |= self._own[statement].reads | self._effects[statement].reads
                if not statement.is_definition and not isinstance(statement.node, ast.For):
                    needed |= statement.binds  # it may now be another name for something that is needed
        return set(self._own)

    def _touches(
        self, statement: Statement, effects: _Names, needed: set[str], variables: set[str], values: dict[str, Any]
    ) -> bool:
        written = effects.writes & needed
        if written and not isinstance(statement.node, IMPORTS):  # importing a library again changes nothing
            written -= {bound_by(node) for node in ast.walk(statement.node) if isinstance(node, ast.alias)} & {*values}
        return bool(written or effects.reads & variables or _ANYTHING in effects.writes)

    def _effects_of(self, statement: Statement) -> _Names:
        """What running it may read and write, in the functions that it may call too."""
        own = self._own[statement]
        if statement.is_instant or isinstance(statement.node, IMPORTS) or _holds_no_state(statement.node):
            return _Names(set(), statement.binds | (own.writes & {_ANYTHING} if "*" in statement.binds else set()))
        called = [self._own[definition] for definition in self._definitions_behind(own.reads)]
        reads = own.reads.union(*(names.reads for names in called))
        return _Names(reads, statement.binds.union(own.writes, *(names.writes for names in called)))

    def _definitions_behind(self, names: Iterable[str]) -> list[Statement]:
        """Those that `names` stand for, and those that they mention, directly or not."""
        found: dict[Statement, None] = {}
        pending, seen = list(names), set(names)
        while pending:
            name = pending.pop()
            for binder in self._binders.get(name, ()):
                if name in binder.binds and (binder.is_definition or isinstance(binder.node, IMPORTS)):
                    found[binder] = None
                    pending += self._own[binder].reads - seen
                    seen |= self._own[binder].reads
        return list(found)

    def _can_change(self, name: str, values: dict[str, Any]) -> bool:
        """Whether code could change its value without assigning to it."""
        if name in (_OUTSIDE, _GENERATOR):
            return True
        binders = self._binders.get(name, [])
        if len(binders) == 1 and name in values and _is_immutable(values[name]):
            return False
        return not all(_holds_no_state(binder.node) and name in binder.binds for binder in binders)

    def _names_of(self, statement: Statement, elsewhere: set[str]) -> _Names:
        """The globals in its text. An attribute counts as one if another file has a global of that name."""
        names = _Names(statement.mentions & elsewhere, set())
        for code in code_objects(statement.code):
            for instruction in dis.get_instructions(code):
                if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    names.reads.add(instruction.argval)
                elif instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL") or (
                    instruction.opname == "STORE_ATTR" and instruction.argval in elsewhere
                ):
                    names.writes.add(instruction.argval)
        for node in ast.walk(statement.node):
            names.writes |= _assigned_into(node) & names.reads
            if self._is_seeded and _draws_from_global_generator(node):
                names.reads.add(_GENERATOR)
        if isinstance(statement.node, ast.For):  # it reads its own variable only after it has set it
            names.reads -= {bound_by(node) for node in ast.walk(statement.node.target)} - _names(statement.node.iter)
        if any(map(_REACHES_OUTSIDE.fullmatch, statement.mentions)):
            names.reads.add(_OUTSIDE)
        is_reflective = names.reads & _LOOKS_UP_ANYTHING or any(map(_fetches_a_module, ast.walk(statement.node)))
        if is_reflective and not self._is_ours(statement):
            names.reads.add(_ANYTHING)
        if _ANYTHING in names.reads or "*" in statement.binds or {"run_line_magic", "run"} <= statement.mentions:
            names.writes.add(_ANYTHING)
        return names


def _assigned_into(node: ast.AST) -> set[str]:
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return {root_name(node)}
        case ast.Call(ast.Name("setattr"), [target, *_]):
            return {root_name(target)}
    return set()


def _fetches_a_module(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(ast.Attribute(ast.Name("sys"), "modules")) | ast.alias("__main__"):
            return True
    return False


def _draws_from_global_generator(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("random" | "npr" | "rnd") | ast.Attribute(attr="random"), name):
            return not _OWN_GENERATOR.fullmatch(name)
        case ast.ImportFrom("random" | "numpy.random", [ast.alias(name)]):
            return not _OWN_GENERATOR.fullmatch(name)
    return False


def _holds_no_state(node: ast.stmt) -> bool:
    """Whether it binds something that cannot change: a constant, an import, or a plain function or class."""
    match node:
        case ast.Assign(targets, value):
            return all(isinstance(target, ast.Name) for target in targets) and _is_constant(value)
        case ast.FunctionDef(args=arguments, decorator_list=decorators):
            are_plain = all(ast.unparse(each).rpartition(".")[2] in _STATELESS_DECORATORS for each in decorators)
            return are_plain and _has_constant_defaults(arguments)
        case ast.ClassDef(body=body, decorator_list=[], keywords=[]):
            has_methods = any(isinstance(member, ast.FunctionDef) for member in body)
            return has_methods and all(map(_is_fixed_member, body)) and not _names(node) & {"cls", "__class__"}
    return isinstance(node, IMPORTS)


def _is_fixed_member(member: ast.stmt) -> bool:
    match member:
        case ast.Expr(ast.Constant()) | ast.Pass():
            return True
        case ast.Assign([ast.Name(name)]):  # such as `__radd__ = __add__`
            return name.startswith("__") and name.endswith("__")
    return isinstance(member, ast.FunctionDef) and _holds_no_state(member)


def _has_constant_defaults(arguments: ast.arguments) -> bool:
    return all(
        _has_constant_defaults(default.args) if isinstance(default, ast.Lambda) else _is_constant(default)
        for default in (*arguments.defaults, *arguments.kw_defaults)
    )


def _is_constant(value: ast.expr | None) -> bool:
    return value is None or (is_literal(value) and _is_immutable(ast.literal_eval(value)))


def _is_immutable(value: Any) -> bool:
    return all(map(_is_immutable, value)) if type(value) is tuple else isinstance(value, _IMMUTABLE)


def _names(node: ast.AST) -> set[str]:
    return {getattr(part, "id", "") or getattr(part, "attr", "") for part in ast.walk(node)}
