"""The stand-in for a definition with a syntax error: a function that raises that error when it is called."""

import ast
import re


def failing(heading: str, line: int, error: Exception, place: str) -> ast.stmt:
    name = re.sub(r"^\d", "_", heading.split()[1])
    try:
        [statement] = ast.parse(f"def {name}(*_, **__): raise SyntaxError({explain(error, place)!r})").body
    except SyntaxError:  # the name is a keyword
        return failing("def _", line, error, place)
    return ast.increment_lineno(statement, (getattr(error, "lineno", None) or line) - 1)


def is_unreadable(function: ast.FunctionDef) -> bool:
    """Whether it is the stand-in for a definition with a syntax error."""
    return getattr(function.args.kwarg, "arg", "") == "__" and isinstance(function.body[0], ast.Raise)


def spoil(statements: list[ast.stmt], index: int, error: Exception, place: str) -> None:
    """The function there was cut short by a line that lost its indentation."""
    if statements and isinstance(function := statements[index], ast.FunctionDef):
        statements[index] = failing(f"def {function.name}", function.lineno, error, place)


def explain(error: Exception, place: str) -> str:
    if isinstance(error, SyntaxError):
        return f"{place}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{place}: Python cannot read this code ({type(error).__name__})"
