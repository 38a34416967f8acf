"""Mends classes in which a line lost its indentation, yet left valid Python that means something else."""

import ast
import copy

from autograder.runtime.loading.unreadable import explain, spoil


def mend_classes(statements: list[ast.stmt], filename: str, notes: list[str]) -> None:
    owner = None
    for statement in statements:
        if isinstance(statement, ast.ClassDef):
            owner = statement
            _spoil_cut_methods(owner, filename, notes)
        elif owner and isinstance(statement, ast.FunctionDef) and (methods := _take_methods(statement, owner)):
            known = {getattr(member, "name", None) for member in owner.body} - {None}
            owner.body += [method for method in methods if getattr(method, "name", None) not in known]
            where = f"{filename}, line {statement.lineno}"
            notes.append(f"{where}: {statement.name} is not indented, so it ends the class {owner.name} early.")


def _take_methods(function: ast.FunctionDef, owner: ast.ClassDef) -> list[ast.stmt]:
    """An unindented function swallows the methods after it, and may be one itself."""
    body, methods = function.body, []
    first = next((index for index, part in enumerate(body) if _takes_self(part)), 0)
    is_out_of_place = first and (_takes_self(function) or isinstance(body[first - 1], ast.Return))
    if is_out_of_place and all(isinstance(part, (ast.FunctionDef, ast.Assign)) for part in body[first:]):
        methods, function.body = body[first:], body[:first]
    if _takes_self(function) and body[0].col_offset == 2 * owner.body[-1].col_offset:
        methods.insert(0, copy.copy(function))
    return methods


def _spoil_cut_methods(owner: ast.ClassDef, filename: str, notes: list[str]) -> None:
    """A method's last line parses as part of the class if it is one level short."""
    for index, part in enumerate(owner.body):
        match part:
            case ast.Return() | ast.Assign([ast.Attribute(ast.Name("self"))]) if index:
                error = IndentationError("this line is not indented enough", ("", part.lineno, 1, ""))
                spoil(owner.body, index - 1, error, filename)
                owner.body[index] = ast.copy_location(ast.Pass(), part)
                notes.append(explain(error, filename))


def _takes_self(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and [argument.arg for argument in node.args.args[:1]] == ["self"]
