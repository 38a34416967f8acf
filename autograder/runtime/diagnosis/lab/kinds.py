"""Says what kind of thing an edit changes, and never what it changes it to."""

import ast
from typing import Any

from autograder.runtime.diagnosis.lab.edit import SLIP, Edit

_VARIABLE = "A variable does not hold the value that is needed here"
_ARGUMENTS = "The arguments of a call are not right"
_BY_FIELD = {
    "op": "An operator is wrong",
    "ops": "A comparison is wrong",
    "func": "The wrong function is applied",
    "args": _ARGUMENTS,
    "keywords": _ARGUMENTS,
    "slice": "An index picks the wrong entries",
    "elts": "The items, or their order, are not right",
    "values": "The items, or their order, are not right",
    "attr": "The wrong attribute is read",
}


def kind_of(edit: Edit) -> str:
    """A sentence, for an edit of one token. A larger one may only make up for the fault, and so shows no kind."""
    kind = _of_slip(edit) if edit.rank == SLIP else ""
    return f"{kind}." if kind else ""


def _of_slip(edit: Edit) -> str:
    old, new = edit.node, edit.changes.get(edit.node)
    if any(isinstance(change, list) for change in edit.changes.values()):
        return "This statement runs at the wrong time, or the wrong number of times"
    if not isinstance(new, str):
        return _VARIABLE if all(isinstance(node, ast.Name) for node in edit.changes) else ""
    if isinstance(old, ast.stmt):
        return _of_statement(old)
    if isinstance(old, ast.Constant) and isinstance(edit.definition.parent(old), ast.keyword):
        return _ARGUMENTS
    return _of_expression(old, ast.parse(new, mode="eval").body, edit.definition.places[old][1])


def _of_statement(old: ast.stmt) -> str:
    if isinstance(old, (ast.If, ast.While, ast.For, ast.Break, ast.Continue, ast.Return)):
        return "The flow of control goes wrong here"
    if isinstance(old, ast.Expr):
        return "This statement does not have the effect that is needed"
    return "This statement leaves a variable with the wrong value"


def _of_expression(old: Any, new: Any, field: str) -> str:
    if field == "test":
        return "A condition is wrong"
    if isinstance(old, ast.Constant):
        return "A constant is wrong"
    if _contains(new, old) or _contains(old, new):  # what is added or dropped may as well belong elsewhere
        return ""
    if isinstance(old, ast.Name):
        return _VARIABLE
    if type(old) is type(new):
        changed = [name for name in old._fields if _text(getattr(old, name)) != _text(getattr(new, name))]
        if len(changed) == 1:
            return _BY_FIELD.get(changed[0], "")
    return ""


def _contains(whole: ast.expr, part: ast.expr) -> bool:
    return _text(part) in (_text(node) for node in ast.walk(whole))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return str([_text(item) for item in value])
    return ast.dump(value) if isinstance(value, ast.AST) else repr(value)
