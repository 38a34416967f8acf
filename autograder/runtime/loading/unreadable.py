"""Replaces a definition that has a syntax error by a function that raises that error when it is called."""

import ast


def failing(name: str, line: int, error: Exception, filename: str) -> ast.stmt:
    try:
        [statement] = ast.parse(f"def {name}(*_, **__): raise SyntaxError({explain(error, filename)!r})").body
    except SyntaxError:  # the name is a keyword, or starts with a digit
        return failing("_", line, error, filename)
    return ast.increment_lineno(statement, (getattr(error, "lineno", None) or line) - 1)


def is_unreadable(function: ast.FunctionDef) -> bool:
    """Whether `failing` made it, in place of a definition with a syntax error."""
    return getattr(function.args.kwarg, "arg", "") == "__" and isinstance(function.body[0], ast.Raise)


def spoil(statements: list[ast.stmt], index: int, error: Exception, filename: str) -> None:
    """The function there was cut short by a line that lost its indentation."""
    if statements and isinstance(function := statements[index], ast.FunctionDef):
        statements[index] = failing(function.name, function.lineno, error, filename)


def explain(error: Exception, filename: str) -> str:
    if isinstance(error, SyntaxError):
        return f"{filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{filename}: Python cannot read this code ({type(error).__name__})"
