"""Finds where a check asks whether two values are one object. Between copies they never are, so it always passes."""

import ast
import re
from collections.abc import Iterator

_CHANGING_METHODS = {"append", "extend", "insert", "pop", "popitem", "remove", "clear", "sort", "reverse", "update"}
_CHANGING_METHODS |= {"add", "discard", "fill", "put", "resize", "setdefault"}
_CHANGING_FUNCTIONS = {"copyto", "fill_diagonal", "shuffle", "putmask", "place"}  # their first argument
_DIFFERENCE = re.compile(r"!=|assertNot\w*Equal|(\bnot |assertFalse\().*(equal|allclose|==)")

NamesByLine = dict[int, list[str]]


def distinguished(tree: ast.Module) -> NamesByLine:
    """What assertions compare with `is not`, where it can be evaluated again without a call."""
    found: NamesByLine = {}
    assertions = [node for node in ast.walk(tree) if isinstance(node, (ast.Assert, ast.Expr))]
    for node in (node for assertion in assertions for node in ast.walk(assertion)):
        match node:
            case ast.Compare(a, [ast.IsNot()], [b]) | ast.Call(ast.Attribute(attr="assertIsNot"), [a, b, *_]):
                if not isinstance(b, ast.Constant):
                    found[node.lineno] = [text for text in map(ast.unparse, (a, b)) if "(" not in text]
    return found


def probes(tree: ast.Module) -> NamesByLine:
    """Variables that are changed in place, not to be used, but to see whether something else changes with them."""
    found: NamesByLine = {}
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        body = _Body(function)
        for statement, name in body.changes.items():
            if body.is_probe(statement, name):
                found.setdefault(statement.lineno, []).append(name)
    return found


class _Body:
    def __init__(self, function: ast.FunctionDef) -> None:
        self._function = function
        self._parents = {child: node for node in ast.walk(function) for child in ast.iter_child_nodes(node)}
        self._statements = [node for node in ast.walk(function) if isinstance(node, ast.stmt)]
        self.changes = {statement: name for statement in self._statements if (name := _changed_by(statement))}

    def is_probe(self, change: ast.stmt, name: str) -> bool:
        is_helpers_parameter = not self._function.name.startswith("test") and not self._assigns(self._function, name)
        is_last = all(statement.lineno <= change.lineno for statement in self._statements)
        if is_helpers_parameter or is_last or self._scope_of(change) is not self._function:
            return False
        uses = [
            use for use in self._names(self._function, name, ast.Load) if self._statement_of(use) not in self.changes
        ]
        earlier_changes = [other.lineno for other in self.changes if self.changes[other] == name]
        if any(min(earlier_changes) < use.lineno < change.lineno for use in uses):
            return False  # it was changed for a purpose, and is being put back
        return not any(self._may_see(change, use) and not self._only_confirms(change, use) for use in uses)

    def _may_see(self, change: ast.stmt, use: ast.Name) -> bool:
        is_kept_elsewhere = isinstance(self._parents[use], (ast.List, ast.Tuple, ast.Dict, ast.Assign))
        if use.lineno > change.lineno or is_kept_elsewhere or self._scope_of(use) is not self._function:
            return True
        loops = [node for node in self._ancestors(change) if isinstance(node, (ast.For, ast.While))]
        return any(loop in self._ancestors(use) and not self._assigns(loop, use.id) for loop in loops)

    def _only_confirms(self, change: ast.stmt, use: ast.Name) -> bool:
        """Whether `use` asserts no more than that the change was made, or that another variable did not follow."""
        statement = self._statement_of(use)
        if isinstance(change, ast.Assign) and f"assert {ast.unparse(change.targets[0])} == " in ast.unparse(statement):
            return True
        calls = [ast.unparse(node.func) for node in self._ancestors(use) if isinstance(node, ast.Call)]
        only_compares = all(re.search(r"assert|require|equal|allclose|\bany$|\ball$", call, re.I) for call in calls)
        variables = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)} - {use.id}
        has_other = any(self._assigns(self._function, other) for other in variables)
        is_assertion = isinstance(statement, (ast.Assert, ast.Expr))
        return is_assertion and only_compares and has_other and bool(_DIFFERENCE.search(ast.unparse(statement)))

    def _assigns(self, within: ast.AST, name: str) -> bool:
        return any(not isinstance(self._parents[node], ast.AugAssign) for node in self._names(within, name, ast.Store))

    def _names(self, within: ast.AST, name: str, context: type) -> list[ast.Name]:
        names = [node for node in ast.walk(within) if isinstance(node, ast.Name)]
        return [node for node in names if node.id == name and isinstance(node.ctx, context)]

    def _ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node

    def _statement_of(self, node: ast.AST) -> ast.stmt:
        return next(ancestor for ancestor in self._ancestors(node) if isinstance(ancestor, ast.stmt))

    def _scope_of(self, node: ast.AST) -> ast.AST | None:
        return next(
            (outer for outer in self._ancestors(node) if isinstance(outer, (ast.FunctionDef, ast.Lambda))), None
        )


def _changed_by(statement: ast.stmt) -> str:
    """The variable whose value the statement changes in place, if any."""
    match statement:
        case ast.Assign([ast.Subscript() as target]) | ast.Delete([ast.Subscript() as target]):
            return _root(target)
        case ast.AugAssign(ast.Name() | ast.Subscript() as changed):
            return _root(changed)
        case ast.Expr(ast.Call(ast.Attribute(attr=function), [first, *_])) if function in _CHANGING_FUNCTIONS:
            return _root(first)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))):
            is_in_place = method in _CHANGING_METHODS or re.fullmatch(r"[a-z_]+[a-z]_", method)  # as torch's are
            return _root(owner) if is_in_place else ""
    return ""


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
