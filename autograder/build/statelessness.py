"""Proves, where it can, that running a check changes nothing that outlives it. Every other check gets a fork.

The proof follows each name in a check's code to its value. It has to be constant, a library's function, code of the
course's that passes the same test, or a container that is only read at that very spot. Plain data that is put to any
other use is lent to each case as a copy. Whatever is not plainly one of these fails, which costs time only.
"""

import ast
import builtins
import contextlib
import inspect
import random
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pytest
from msgspec.structs import replace

from autograder.build.plain_data import CONSTANTS, is_small_data
from autograder.runtime.checks.proxy.imports import ImportedName
from autograder.runtime.checks.suite import Suite
from autograder.runtime.loading.statements import root_name
from autograder.runtime.model.bundle import Check, Copied

Namespace = Mapping[str, Any]
Parents = dict[ast.AST, ast.AST]

_FRESH_FIXTURES = re.compile(r"student|reference|rng|data|set_score|set_leaderboard_value|capsys|_(xunit|unittest)_.*")
_CALLED_BY_PYTEST = re.compile(r"pytest_.*|(setup|teardown)_?(module|function)?", re.I)
_LIBRARIES = {
    *("builtins", "cmath", "collections", "contextlib", "copy", "dataclasses", "fractions", "functools", "io"),
    *("itertools", "json", "math", "numbers", "operator", "pathlib", "random", "re", "statistics", "string", "time"),
    *("typing", "unittest", "autograder", "gradescope_utils", "pytest", "numpy", "pandas", "scipy", "sklearn", "torch"),
}
_CHANGES_SETTINGS = re.compile(r"(set|reset|use_|register|enable|disable).+|patch|globals|vars|eval|exec|delattr|__.*")
_WRITES_FILES = re.compile(
    r"open|(open_)?memmap|save(?!d_|_for_backward).*|write.*|dump|tofile|to_(?!numpy|list|dict|frame|dense).*"
    r"|mkdir|touch|unlink|rename"
)
_REACHES_ANYTHING = {"__class__", "__dict__", "__globals__", "__defaults__", "__setattr__"}
_GLOBAL_GENERATORS = (random.random.__self__, np.random.random.__self__)  # type: ignore[attr-defined]  # seeded for each case
# These give away a container's items, and never the container.
_READING_METHODS = {"items", "keys", "values", "get", "index", "count", "copy", "shape", "size", "ndim", "tolist"}
_READING_FUNCTIONS = {"list", "tuple", "set", "dict", "sorted", "zip", "enumerate", "reversed", "sum", "min", "max"}
_COPYING_FUNCTIONS = {"len", "np.array", "numpy.array", "torch.tensor", "copy.deepcopy", "deepcopy"}


class _Unproven(Exception):
    pass


def with_statelessness(checks: list[Check], suite: Suite, reference: Iterable[ast.Module], root: Path) -> list[Check]:
    """`checks`, with `may_keep_state` cleared where that can be proved. `reference` is its files' source."""
    files = _Files(root)
    reference_proof = _Proof(files)
    is_reference_stateless = _holds(reference_proof.reference, reference) and not reference_proof.needs_copies

    def proved(check: Check) -> Check:
        items = [suite.items[case] for case in check.cases]
        if not check.is_public and "reference" in items[0].fixturenames and not is_reference_stateless:
            return check
        proof = _Proof(files)
        if not _holds(proof.case, items):
            return check
        if not proof.needs_copies:
            return replace(check, may_keep_state=False)
        if not all(is_small_data(item.callspec.params[name]) for item in items for name in proof.parameters):
            return check  # what is data in one case is code in another
        return replace(check, may_keep_state=False, copied=Copied(sorted(proof.variables), sorted(proof.parameters)))

    return [proved(check) for check in checks]


def is_self_contained(tree: ast.Module) -> bool:
    """Whether code that runs in a namespace of its own, as a notebook's test does, leaves nothing outside it."""
    imports = [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
    modules = [getattr(node, "module", None) or alias.name for node in imports for alias in node.names]
    imported = {(alias.asname or alias.name).partition(".")[0] for node in imports for alias in node.names}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Name, ast.Attribute)) and not _is_harmless("builtins", _last_word(node)):
            return False
        is_assigned = isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load)
        if is_assigned and root_name(node) in imported:
            return False
    return all(module.partition(".")[0] in _LIBRARIES for module in modules)


def _last_word(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def _holds(prove: Callable[[Any], None], subjects: Iterable[object]) -> bool:
    try:
        for subject in subjects:
            prove(subject)
    except (_Unproven, RecursionError):
        return False
    return True


def _require(condition: object) -> None:
    if not condition:
        raise _Unproven


class _Files:
    """The course's own source files."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._trees: dict[str, ast.Module] = {}

    def holds(self, file: str | None) -> bool:
        return file is not None and Path(file).is_relative_to(self._root)

    def name_of(self, file: str) -> str:
        return Path(file).relative_to(self._root).as_posix()

    def source_of(self, code: CodeType) -> list[ast.AST]:
        """The bodies of the functions that start on the line where `code` does."""
        if code.co_filename not in self._trees:
            self._trees[code.co_filename] = ast.parse(Path(code.co_filename).read_bytes())
        bodies: list[ast.AST] = []
        for node in ast.walk(self._trees[code.co_filename]):
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
                bodies.append(node.body)
            elif isinstance(node, ast.FunctionDef) and _first_line(node) == code.co_firstlineno:
                bodies += node.body
        _require(bodies)
        return bodies


class _Proof:
    """Each method raises `_Unproven`, or returns."""

    def __init__(self, files: _Files) -> None:
        self._files = files
        self._seen: set[int] = set()  # functions and classes
        # The plain data that the code uses. If any of it may be changed, all is copied, since names may share it.
        self.variables: set[tuple[str, str]] = set()  # by file and name
        self.parameters: set[str] = set()
        self.needs_copies = False

    def case(self, item: pytest.Function) -> None:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        conftests = [
            plugin
            for plugin in item.config.pluginmanager.get_plugins()
            if isinstance(plugin, ModuleType) and self._files.holds(getattr(plugin, "__file__", None))
        ]
        homes = [vars(module) for module in (item.module, *conftests)]
        for name in item.fixturenames:
            own_fixtures = [inspect.unwrap(home[name]) for home in homes if inspect.isfunction(_unwrapped(home, name))]
            _require(own_fixtures or name in parameters or _FRESH_FIXTURES.fullmatch(name))
            for fixture in own_fixtures:
                self.function(fixture, parameters)
        for home in homes:
            for name in filter(_CALLED_BY_PYTEST.fullmatch, home):
                self.value(home[name])
        if item.cls:  # whose other methods see the parameters only if they are handed them
            self.value(item.cls)
        self.function(item.function, parameters)

    def reference(self, tree: ast.Module) -> None:
        """It is loaded anew for each case, so only what it imports can keep anything."""
        imported: dict[str, Any] = {}
        rest, demonstrations = [], set()
        for statement in tree.body:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                with contextlib.suppress(Exception):  # a relative import is of the reference's own files
                    exec(ast.unparse(statement), imported)
            elif isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
                demonstrations |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            else:
                rest.append(statement)
        used = {node.id for statement in rest for node in ast.walk(statement) if isinstance(node, ast.Name)}
        for statement in rest:
            is_demonstration = getattr(statement, "name", "") in {"demo", "main"} & demonstrations - used
            if not is_demonstration:
                self.code(statement, imported, {})

    def function(self, function: Any, parameters: Namespace | None = None) -> None:
        _require(type(function) is FunctionType)
        if not self._files.holds(function.__code__.co_filename):  # a library's decorator, around the course's code
            _require(re.search("gradescope_utils|contextlib", function.__code__.co_filename))
            self.function(getattr(function, "__wrapped__", None), parameters)
            return
        _require(set(function.__code__.co_freevars) <= {"__class__"})
        _require(all(name.startswith("_") or name == "pytestmark" for name in vars(function)))
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self.value(default)
        for body in self._files.source_of(function.__code__):
            self.code(body, function.__globals__, parameters or {})

    def code(self, tree: ast.AST, namespace: Namespace, parameters: Namespace) -> None:
        parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        for node in ast.walk(tree):
            _require(not isinstance(node, (ast.Global, ast.Import, ast.ImportFrom)))
            if isinstance(node, ast.Attribute):
                _require(node.attr not in _REACHES_ANYTHING and not _WRITES_FILES.fullmatch(node.attr))
                if not isinstance(node.ctx, ast.Load):
                    _require(not re.match(r"cls\b|type\(", ast.unparse(node.value)))
            elif isinstance(node, ast.Name) and (isinstance(node.ctx, ast.Load) or _is_augmented(node, parents)):
                if node.id in parameters and is_small_data(parameters[node.id]):
                    self.parameters.add(node.id)
                    self._use_data(parameters[node.id], node, parents)
                elif node.id in parameters:
                    self._use(parameters[node.id], node, parents)
                elif node.id in namespace:
                    self._use_variable(namespace, node.id, node, parents)
                elif hasattr(builtins, node.id):
                    self._use(getattr(builtins, node.id), node, parents)

    def _use_variable(self, namespace: Namespace, name: str, node: ast.AST, parents: Parents) -> None:
        value, file = namespace.get(name), namespace.get("__file__")
        if name in namespace and self._files.holds(file) and is_small_data(value):
            self.variables.add((self._files.name_of(str(file)), name))
            self._use_data(value, node, parents)
        else:
            self._use(value, node, parents)

    def _use_data(self, value: Any, node: ast.AST, parents: Parents) -> None:
        if not _holds(lambda data: self._use(data, node, parents), [value]):
            self.needs_copies = True

    def _use(self, value: Any, node: ast.AST, parents: Parents) -> None:
        """`node` evaluates to `value`, which outlives the case."""
        parent = parents.get(node)
        if isinstance(parent, (ast.Attribute, ast.Subscript)) and parent.value is node:
            _require(isinstance(parent.ctx, ast.Load) or _is_students(value))
        if _is_students(value):
            return
        if type(value) in (list, dict, set, np.ndarray):
            self._read(value, node, parents)
        elif isinstance(value, ModuleType) and isinstance(parent, ast.Attribute):
            is_own = self._files.holds(getattr(value, "__file__", None))
            _require(is_own or _is_harmless(value.__name__, parent.attr))
            member = getattr(value, parent.attr, None)
            if is_own:
                self._use_variable(vars(value), parent.attr, parent, parents)
            elif not callable(member):
                self._use(member, parent, parents)
            else:
                _require(isinstance(getattr(parents.get(parent), "ctx", ast.Load()), ast.Load))
        else:
            self.value(value)

    def _read(self, container: Any, node: ast.AST, parents: Parents) -> None:
        is_array = type(container) is np.ndarray
        _require(not is_array or container.dtype != object)
        items = [] if is_array else [*container, *(container.values() if type(container) is dict else ())]
        match parent := parents.get(node):
            case ast.Subscript(value, index) if value is node and not isinstance(index, ast.Slice):
                for item in [container] if is_array else items:  # a part of an array is a view of it
                    self._use(item, parent, parents)
                return
            case ast.Call(function) if function is not node and ast.unparse(function) in _COPYING_FUNCTIONS:
                _require(len(parent.args) == 1 and all(keyword.arg == "dtype" for keyword in parent.keywords))
                return
            case ast.Compare() | ast.FormattedValue():
                return
            case ast.Attribute(attr=name):
                _require(name in _READING_METHODS)
            case ast.Call(function):
                _require(ast.unparse(function) in _READING_FUNCTIONS and not is_array)
            case ast.For() | ast.comprehension() | ast.Starred():
                _require(not is_array)
            case _:
                _require(isinstance(parent, ast.BinOp))
        for item in items:
            self.value(item)

    def value(self, value: Any) -> None:
        """`value` outlives the case, and anything may be done with it."""
        kind = type(value)
        if _is_students(value) or issubclass(kind, CONSTANTS) or id(value) in self._seen:
            return
        if kind in (tuple, frozenset):
            for item in value:
                self.value(item)
        elif kind is partial:
            self.value((value.func, *value.args, *value.keywords.values()))
        elif _is_library_name(value):
            return
        elif kind is type:
            self._seen.add(id(value))
            self._class(value)
        else:
            self._seen.add(id(value))
            self.function(value)

    def _class(self, kind: type) -> None:
        for base in kind.__bases__:
            self.value(base)
        for name, member in vars(kind).items():
            if inspect.isfunction(inner := getattr(member, "__func__", getattr(member, "fget", member))):
                self.value(inner)
            elif not name.startswith("__") and name not in ("pytestmark", "_class_cleanups"):
                self.value(member)


def _is_augmented(name: ast.Name, parents: Parents) -> bool:
    """`x += 1` changes an array in place."""
    return isinstance(parents.get(name), ast.AugAssign)


def _first_line(function: ast.FunctionDef) -> int:
    return function.decorator_list[0].lineno if function.decorator_list else function.lineno


def _unwrapped(namespace: Namespace, name: str) -> Any:
    value = namespace.get(name)
    return None if _is_students(value) else inspect.unwrap(value)  # type: ignore[arg-type]


def _is_students(value: Any) -> bool:
    """Whether it stands for something in the worker, which is loaded anew for each case."""
    return type(value).__module__ == ImportedName.__module__


def _is_harmless(module: str, name: str) -> bool:
    is_known = module.partition(".")[0].lstrip("_") in _LIBRARIES
    return is_known and not _CHANGES_SETTINGS.fullmatch(name) and not _WRITES_FILES.fullmatch(name)


def _is_library_name(value: Any) -> bool:
    """Whether it is a harmless function, class or constant that a library defines, not an object made by one."""
    if type(value).__module__ == "torch" and type(value).__name__ in ("dtype", "device"):
        return True
    if any(getattr(value, "__self__", None) is generator for generator in _GLOBAL_GENERATORS):
        return True
    module, name = str(getattr(value, "__module__", "")), str(getattr(value, "__name__", ""))
    return _is_harmless(module, name) and getattr(sys.modules.get(module), name, None) is value
