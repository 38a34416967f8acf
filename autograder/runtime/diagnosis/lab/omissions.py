"""Edits that put something around an expression: a transpose, a copy, a function, a factor, a term."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.lab.edit import LIBRARIES, NUMPY, OMISSION, REWRITE, SLIP, TERM, Context, source
from autograder.runtime.diagnosis.lab.samples import Sample
from autograder.runtime.diagnosis.lab.slips import Options

# In these, E is the expression, and L its library.
_OF_ANY_NUMBER = ("-E", "1 - E", "E + 1", "E - 1", "E * 2", "E / 2", "E ** 2", "E ** 0.5", "1 / E")
_OF_REALS = ("abs(E)", "L.exp(E)", "L.log(E)", "L.sign(E)", "L.clip(E, -1, 1)", "L.clip(E, None, 0)")
_OF_FLOATS = ("L.rad2deg(E)", "E / L.log(2)", "float(E)", "int(E)")
_OF_ARRAYS = ("E.sum()", "E.mean()", "E.max()", "E / len(E)", "E[:, None]", "E[None]", "L.linalg.norm(E)")
_OF_MATRICES = ("E.T", "E.ravel()", "E.sum(0)", "E.sum(1)", "E.mean(0)", "E.mean(1)", "E[:, 0]", "E[:, 1:]")
_OF_STACKS = ("L.flip(E, (-2, -1))", "E.swapaxes(-2, -1)", "E.swapaxes(0, 1)")
_OF_ROWS = ("E[::-1]", "E[1:]", "E[:-1]", "E[0]", "E[1]", "E[-1]")
_OF_NUMPY_ARRAYS = ("E > 0", "L.maximum(E, 0)", "E / L.linalg.norm(E)", "E - E.mean(0)")
_OF_SERIES = ("L.cumsum(E)", "L.diff(E)", "L.diff(E, prepend=0)", "L.sort(E)", "L.diag(E)")
_OF_WHOLE_ARRAYS = ("2 * E - 1", "~E")
_KEEP_THE_SHAPE = {*_OF_ANY_NUMBER, *_OF_REALS, *_OF_NUMPY_ARRAYS}


def omissions(node: Any, context: Context) -> Options:
    own, text = context.sample(node), source(node)
    if own is None or isinstance(node, ast.Constant):
        return
    parent = context.definition.parent(node)
    is_outermost = isinstance(parent, (ast.stmt, ast.Lambda, ast.Tuple, ast.Dict))
    is_test = context.definition.places[node][1] == "test"
    values_matter = not is_test and not (context.is_misshapen and not own.is_whole)
    yield from wrapped(text, own, is_outermost, parent, values_matter)
    scope = context.scope(node)
    if own.has_operators and not is_test:
        yield from ((TERM, f"{function}({text})") for function in context.functions(1))
        for term in _terms(own, scope) if values_matter or own.kind == "float" else ():
            yield from ((TERM, f"{text} {operator} {term}") for operator in "*/+-")
    elif own.kind in ("sequence", "none"):
        yield from ((TERM, f"{function}({text})") for function in context.functions(1))
    for name, other in scope.items():
        if is_test and other.kind in ("int", "none"):
            conditions = (name, f"not {name}", f"{name} is None", f"{name} is not None")
            yield from ((OMISSION, f"{text} {word} {more}") for word in ("and", "or") for more in conditions)
        if own.kind in ("array", "sequence") and other.is_whole and "." not in name:
            yield (OMISSION if other.kind == "int" else TERM), f"{text}[{name}]"
            if len(own.shape) > 1:
                yield TERM, f"{text}[:, {name}]"
        if own.kind == "array" and is_outermost:
            yield from _products(text, own, name, other)
        if own.has_operators and is_outermost and other.kind in ("array", "object", "sequence"):
            argument = name if other.kind == "sequence" else f"{name}.shape"
            yield from ((REWRITE, f"{function}({text}, {argument})") for function in context.functions(2))


def wrapped(
    text: str, own: Sample, is_outermost: bool = False, parent: ast.AST | None = None, values_matter: bool = True
) -> Options:
    """`text` with something fixed around it."""
    for rank, template in _templates(own, is_outermost, parent):
        if values_matter or template not in _KEEP_THE_SHAPE:
            yield rank, template.replace("L.", f"{LIBRARIES[own.library]}.").replace("E", text)


def _templates(own: Sample, is_outermost: bool, parent: ast.AST | None) -> Options:
    is_array = own.kind == "array"
    if is_array and own.library == "numpy":
        yield (SLIP if is_outermost else OMISSION), "E.copy()"
        if is_outermost:
            yield from ((OMISSION, f"E.astype({dtype})") for dtype in ("int", "float"))
    elif own.library == "torch":
        yield from ((OMISSION, template) for template in ("E.clone()", "E.detach()", "E.item()"))
    if own.kind == "int":
        yield from ((OMISSION, template) for template in ("E + 1", "E - 1", "-E", "E * 2", "E ** 2", "E ** 0.5"))
    elif own.has_operators:
        yield from ((OMISSION, template) for template in _OF_ANY_NUMBER)
    if own.kind in ("array", "float"):
        yield from ((OMISSION, template) for template in _OF_REALS)
    if own.kind == "float":
        yield from ((OMISSION, template) for template in _OF_FLOATS)
    if is_array:
        yield from ((OMISSION, template) for template in _OF_ARRAYS + _OF_WHOLE_ARRAYS * own.is_whole)
    if is_array and own.library == "numpy" and not own.is_whole:
        yield from ((TERM, template) for template in _OF_NUMPY_ARRAYS + _OF_SERIES * (len(own.shape) == 1))
    if len(own.shape) > 1:
        yield from ((OMISSION, template) for template in _OF_MATRICES)
        yield OMISSION, "E - L.amax(E, axis=-1, keepdims=True)"
    if len(own.shape) == 2 and own.shape[0] == own.shape[1]:
        yield OMISSION, "L.diag(L.diag(E))"
    if len(own.shape) > 2:
        yield from ((OMISSION, template) for template in _OF_STACKS)
    if own.kind in ("array", "sequence"):
        yield from ((OMISSION, template) for template in _OF_ROWS)
    if own.kind == "sequence":
        yield from ((OMISSION, template) for template in ("list(E)", "len(E)", "sum(E)", f"{NUMPY}.array(E)"))
    if own.kind == "mapping":
        yield from ((OMISSION, template) for template in ("E.copy()", "E.items()", "E.values()"))
    if own.kind == "function":
        yield SLIP, "E()"
    if own.kind == "object":
        yield from ((OMISSION, template) for template in ("E.data", "list(E)", "type(E)()"))
        if own.has_operators:
            yield from ((OMISSION, f"E.{method}()") for method in ("sum", "mean", "exp", "log", "sigmoid"))
    if isinstance(parent, (ast.Return, ast.Lambda)):
        yield SLIP, "(E,)"
    if isinstance(parent, (ast.If, ast.While, ast.IfExp, ast.comprehension)):
        yield from ((OMISSION, template) for template in ("not E", "E is not None", "E is None", "True"))


def _terms(own: Sample, scope: dict[str, Sample]) -> Iterator[str]:
    """What could be added to a value, or multiply it."""
    lengths, widths = set(), set()
    for name, other in scope.items():
        is_possible = other.kind == "int" if own.kind == "int" else (other.kind != "object" or own.kind == "object")
        if other.has_operators and is_possible and broadcasts(own.shape, other.shape):
            yield name
        if other.shape and other.shape[0] not in lengths and own.kind != "int":
            lengths.add(other.shape[0])
            yield f"len({name})"
        if other.library == "torch" and len(other.shape) > 1 and other.shape[-1] not in widths and own.kind != "int":
            widths.add(other.shape[-1])
            yield from (f"{name}.shape[-1]", f"{name}.shape[-1] ** 0.5")


def _products(text: str, own: Sample, name: str, other: Sample) -> Options:
    if other.kind == "array" and own.shape[-1] == other.shape[0]:
        yield REWRITE, f"{text} @ {name}"
    if other.kind == "array" and other.shape[-1] == own.shape[0]:
        yield REWRITE, f"{name} @ {text}"
    if other.kind == "array" and not other.is_whole and broadcasts(own.shape, other.shape):
        yield REWRITE, f"{text} * (1 - {name})"


def broadcasts(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    try:
        np.broadcast_shapes(a, b)
    except ValueError:
        return False
    return True
