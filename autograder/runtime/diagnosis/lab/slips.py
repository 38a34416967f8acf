"""Edits that change what an expression already has: an operator, a name, a number, an argument, a bracket."""

import ast
import builtins
import itertools
from collections.abc import Iterator
from typing import Any

from autograder.runtime.diagnosis.lab.edit import (
    NUMPY,
    OMISSION,
    REWRITE,
    SLIP,
    TERM,
    Context,
    altered,
    source,
    verbatim,
)

Options = Iterator[tuple[int, str]]  # a rank, and the source that takes the node's place

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Div, ast.Mult),
    ast.Mult: (ast.Div, ast.MatMult, ast.Pow, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv, ast.Sub),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.BitXor: (ast.Pow,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
_COMPARISONS = ((ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn))
_CONFUSED = [
    group.split()
    for group in (
        "sum mean max min prod",
        "sum cumsum",
        "max argmax min argmin",
        "maximum minimum max min",
        "zeros ones empty eye",
        "zeros_like ones_like",
        "log log2 log10 log1p exp expm1",
        "sqrt square abs sign",
        "dot outer multiply matmul",
        "add subtract multiply divide",
        "hstack vstack column_stack concatenate stack",
        "asarray array",
        "sort argsort",
        "uniform normal",
        "any all",
        "floor ceil round",
        "std var",
        "sin cos tan tanh arcsin arccos arctan",
        "degrees radians",
        "rad2deg deg2rad",
        "inv pinv",
        "append extend",
        "keys values items",
        "tile repeat",
        "reshape transpose",
        "comb perm",
        "product combinations combinations_with_replacement permutations",
        "size ndim shape",
        "sorted reversed list",
        "int float round",
        "softmax log_softmax",
        "train eval",
    )
]
_REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "prod", "argmax", "argmin", "std", "var", "norm", "reduce"}
_TAKE_AXIS = {*_REDUCTIONS, "any", "all", "sort", "argsort", "take", "concatenate", "stack", "diff", "cumsum", "repeat"}
_MAKE_ARRAYS = {"array", "asarray", "zeros", "ones", "empty", "full", "zeros_like", "ones_like", "empty_like"}


def slips(node: Any, context: Context) -> Options:
    match node:
        case ast.BinOp():
            yield from operator_slips(node)
        case ast.UnaryOp():
            yield SLIP, source(node.operand)
        case ast.BoolOp():
            yield SLIP, altered(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
            yield from ((OMISSION, source(value)) for value in node.values)
            yield from ((OMISSION, altered(node, values=values)) for values in _without_one(node.values))
        case ast.Compare(ops=[operator]):
            others = (other for group in _COMPARISONS if type(operator) in group for other in group)
            yield from ((SLIP, altered(node, ops=[other()])) for other in others)
        case ast.IfExp():
            yield SLIP, altered(node, body=node.orelse, orelse=node.body)
            yield from ((OMISSION, source(branch)) for branch in (node.body, node.orelse))
        case ast.Constant():
            yield from _constant(node.value, context)
        case ast.Call():
            yield from _call(node, context)
        case ast.Attribute():
            yield from _attribute(node, context)
        case ast.Subscript():
            yield from _subscript(node, context)
        case ast.Tuple() | ast.List():
            yield from ((SLIP, altered(node, elts=items)) for items in _swapped(node.elts))
            yield from ((OMISSION, altered(node, elts=items)) for items in _without_one(node.elts))
            yield from ((OMISSION, source(item)) for item in node.elts)
            for name in context.scope(node) if len(node.elts) < 4 else ():
                yield from ((TERM, altered(node, elts=items)) for items in _with_one(node.elts, name))
            if len(node.elts) < 3:
                yield from ((TERM, altered(node, elts=items)) for items in _with_one(node.elts, "1"))
        case ast.Dict():
            yield from ((SLIP, altered(node, values=values)) for values in _swapped(node.values))
    yield from _other_variable(node, context)


def operator_slips(node: ast.BinOp) -> Options:
    for place, other in enumerate(OPERATORS.get(type(node.op), ())):
        yield (SLIP if place < 3 else OMISSION), altered(node, op=other())
    left, right = node.left, node.right
    if not isinstance(node.op, (ast.Add, ast.Mult)):
        yield SLIP, altered(node, left=right, right=left)
    yield from ((SLIP, source(operand)) for operand in (left, right))
    if isinstance(node.op, ast.Sub):
        yield SLIP, f"~{source(right)}"
    # Brackets in the wrong place.
    if isinstance(left, ast.BinOp):
        yield SLIP, altered(left, right=ast.BinOp(left.right, node.op, right))
    if isinstance(right, ast.BinOp):
        yield SLIP, altered(right, left=ast.BinOp(left, node.op, right.left))
    if isinstance(right, ast.Call) and isinstance(method := right.func, ast.Attribute):
        yield SLIP, altered(right, func=ast.Attribute(ast.BinOp(left, node.op, method.value), method.attr))
    if isinstance(left, ast.UnaryOp):
        yield SLIP, altered(left, operand=ast.BinOp(left.operand, node.op, right))
    if isinstance(left, ast.Call) and left.args:
        yield OMISSION, altered(left, args=[ast.BinOp(left.args[0], node.op, right), *left.args[1:]])
    if isinstance(node.op, ast.Pow) and ast.unparse(right) == "-1":  # entry by entry, where a matrix was meant
        yield SLIP, f"{NUMPY}.linalg.inv({source(left)})"
    if isinstance(node.op, ast.MatMult):
        yield OMISSION, f"{source(right)}.T @ {source(left)}"
        yield OMISSION, f"{source(right)} @ {source(left)}.T"
    if isinstance(node.op, (ast.MatMult, ast.Mult)):
        yield OMISSION, f"{source(left)}[:, None] * {source(right)}"
        yield OMISSION, f"{source(left)}.T @ {source(right)}"
        yield OMISSION, f"{source(left)} @ {source(right)}.T"


def _constant(value: Any, context: Context) -> Options:
    if isinstance(value, bool):
        yield SLIP, repr(not value)
    elif isinstance(value, (int, float)):
        yield from ((SLIP, repr(other)) for other in (value + 1, value - 1, 0, 1, -1, 2, float(value)))
        yield from ((OMISSION, repr(other)) for other in (0.5, value * 2, value / 2, 3, 6, None))
        yield from ((OMISSION, repr(other)) for other in (value * 10, value / 10) if isinstance(value, float))
    elif isinstance(value, str) and len(value) < 20:
        others = [*context.texts, value.translate(str.maketrans("12", "21")), value.lower(), value.capitalize()]
        yield from ((SLIP, repr(other)) for other in others)
    elif value is None:
        yield from ((SLIP, other) for other in ("0", "1"))


def _call(node: ast.Call, context: Context) -> Options:
    name = str(getattr(node.func, "attr", getattr(node.func, "id", "")))
    for other in _confused_with(name):
        owner = ast.unparse(node.func).removesuffix(name)
        if not owner and not hasattr(builtins, other) and other not in context.definition.function.__globals__:
            owner = f"{NUMPY}."  # Python has a `sum`, but no `mean`
        yield SLIP, altered(node, func=verbatim(owner + other))
    if isinstance(node.func, ast.Name):
        callables = [other for other, sample in context.scope(node).items() if sample.kind == "function"]
        for other in [*context.functions(len(node.args) + len(node.keywords)), *callables]:
            yield SLIP, altered(node, func=verbatim(other))
    elif isinstance(node.func, ast.Attribute):
        yield SLIP, source(node.func.value)
        for method in context.neighbours:
            if "." in method.name and method.code.co_argcount == len(node.args) + 1 and "__" not in method.name:
                yield OMISSION, altered(node, func=ast.Attribute(node.func.value, method.code.co_name))
    yield from ((SLIP, source(argument)) for argument in node.args[:2])
    yield from ((SLIP, altered(node, args=arguments)) for arguments in _swapped(node.args))
    yield from ((OMISSION, altered(node, args=arguments)) for arguments in _without_one(node.args))
    yield from ((SLIP, altered(node, keywords=keywords)) for keywords in _without_one(node.keywords))
    for keywords in _missing_keywords(name):
        kept = [keyword for keyword in node.keywords if keyword.arg not in keywords]
        added = [ast.keyword(key, verbatim(value)) for key, value in keywords.items()]
        yield SLIP, altered(node, keywords=kept + added)
    for variable in context.scope(node):
        if "." not in variable:
            yield from ((TERM, altered(node, args=arguments)) for arguments in _with_one(node.args, variable))
            if variable in ("axis", "keepdims", "dim", "alpha"):
                yield OMISSION, altered(node, keywords=[*node.keywords, ast.keyword(variable, verbatim(variable))])
    if node.args and isinstance(inner := node.args[0], ast.BinOp):  # a bracket that closes too late
        yield OMISSION, altered(inner, left=verbatim(altered(node, args=[inner.left, *node.args[1:]])))
    if node.args and isinstance(inner := node.args[0], ast.Call) and inner.args:  # two steps in the wrong order
        swapped = verbatim(altered(node, args=[inner.args[0], *node.args[1:]]))
        yield OMISSION, altered(inner, args=[swapped, *inner.args[1:]])
    if isinstance(node.func, ast.Attribute) and isinstance(inner := node.func.value, ast.Call) and inner.args:
        inside = verbatim(altered(node, func=ast.Attribute(inner.args[0], name)))  # a bracket that closes too early
        yield OMISSION, altered(inner, args=[inside, *inner.args[1:]])
    if name == "range" and len(node.args) < 3:
        yield OMISSION, altered(node, args=[verbatim("1"), verbatim(f"{source(node.args[-1])} + 1")])


def _missing_keywords(function: str) -> Iterator[dict[str, str]]:
    if function in _TAKE_AXIS:
        yield from ({"axis": axis} for axis in ("0", "1", "-1"))
    if function in _REDUCTIONS:
        yield {"keepdims": "True"}
        yield from ({"axis": axis, "keepdims": "True"} for axis in ("0", "1"))
    if function in _MAKE_ARRAYS:
        yield from ({"dtype": dtype} for dtype in ("float", "int"))
    if function in ("var", "std"):
        yield from ({"ddof": "1"}, {"correction": "0"})
    if function == "diff":
        yield {"prepend": "0"}


def _attribute(node: ast.Attribute, context: Context) -> Options:
    yield SLIP, source(node.value)
    yield from ((SLIP, altered(node, attr=other)) for other in _confused_with(node.attr))
    if node.attr == "size":
        yield SLIP, f"len({source(node.value)})"


def _subscript(node: ast.Subscript, context: Context) -> Options:
    whole = source(node.value)
    yield SLIP, whole
    indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    variants = [*_swapped(indices), *_without_one(indices), *_with_one(indices, ":")]
    for place, index in enumerate(indices):
        others = []
        if isinstance(index, ast.Slice):
            others += [altered(index, **{end: None}) for end in ("lower", "upper", "step")]
            others += [altered(index, lower=verbatim("1")), altered(index, upper=verbatim("-1"))]
            others += [altered(index, lower=index.upper, upper=index.lower), "1:", ":-1", "::-1", "0", "-1"]
            others += [ast.unparse(end) for end in (index.lower, index.upper) if end]
            others += [f"list(range(len({whole})))"]
            if index.upper:  # both ends are off by one
                lower, upper = source(index.lower or ast.Constant(0)), source(index.upper)
                others += [f"{lower} {shift}:{upper} {shift}" for shift in ("- 1", "+ 1")]
        else:
            others += [":", f"{source(index)}:", f":{source(index)}"]
        variants += [[*indices[:place], verbatim(other), *indices[place + 1 :]] for other in others]
    variants.append([verbatim(f"list(range(len({whole})))"), *indices])
    yield from ((SLIP, f"{whole}[{', '.join(map(ast.unparse, variant))}]") for variant in variants if variant)


def _other_variable(node: Any, context: Context) -> Options:
    """A stale, misspelt or hard-coded value, where a variable belongs."""
    own = context.sample(node)
    is_simple = isinstance(node, (ast.Name, ast.Attribute, ast.Constant))
    is_size = own is not None and own.kind == "int"
    for name, sample in context.scope(node).items():
        if own is None or own.kind == "none" or own.family == sample.family:
            is_alike = own is None or own.kind == sample.kind or {own.kind, sample.kind} == {"int", "float"}
            yield (SLIP if is_simple and is_alike else OMISSION if is_simple or is_alike else REWRITE), name
        elif {own.kind, sample.kind} <= {"array", "sequence", "object"}:
            yield TERM, name
        if is_size and sample.shape:
            rank = OMISSION if is_simple or ".s" in ast.unparse(node) else TERM
            yield rank, f"len({name})"
            if len(sample.shape) > 1:
                yield rank, f"{name}.shape[1]"


def _confused_with(name: str) -> list[str]:
    return [other for group in _CONFUSED if name in group for other in group if other != name]


def _swapped(items: list[Any]) -> Iterator[list[Any]]:
    for first, second in itertools.combinations(range(min(len(items), 8)), 2):
        swapped = list(items)
        swapped[first], swapped[second] = items[second], items[first]
        yield swapped


def _without_one(items: list[Any]) -> Iterator[list[Any]]:
    return (items[:place] + items[place + 1 :] for place in range(min(len(items), 8)))


def _with_one(items: list[Any], text: str) -> Iterator[list[Any]]:
    return ([*items[:place], verbatim(text), *items[place:]] for place in dict.fromkeys((len(items), 0)))
