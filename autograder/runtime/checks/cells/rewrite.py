"""Compiles a test cell so that a failure can show the values that it compared."""

import ast
import functools
import zlib
from dataclasses import dataclass
from types import CodeType

# The functions that rewritten code calls, which whoever runs it provides.
NOTE, FORGET, SHOW, TYPE, SAME = (f"__cell_{name}__" for name in ("note", "forget", "show", "type", "same"))
BY_ASSERT = "<assert>"  # starts the message of each of the cell's own assertions


@dataclass(frozen=True)
class Compiled:
    code: CodeType
    function: str  # the name of the first that it defines
    last_line: str  # the source of its last expression, for messages


def filename_of(source: str) -> str:
    return f"<test cell {zlib.crc32(source.encode())}>"


@functools.cache
def compiled(source: str, shows_all: bool = False) -> Compiled:
    """The value of the last expression goes to SHOW, as a notebook displays it, or with `shows_all` that of each."""
    tree = ast.parse(source)
    function = next((node.name for node in tree.body if isinstance(node, ast.FunctionDef)), "")
    last_line = ast.unparse(tree.body[-1]) if tree.body and isinstance(tree.body[-1], ast.Expr) else "The test"
    shown = _expressions(tree) if shows_all else [] if source.rstrip().endswith(";") else tree.body[-1:]
    for statement in shown:
        if isinstance(statement, ast.Expr):
            statement.value = _call(SHOW, _noting_operands(statement.value))
    tree = _ForHandles().visit(_Assertions().visit(tree))
    return Compiled(compile(ast.fix_missing_locations(tree), filename_of(source), "exec"), function, last_line)


def _expressions(node: ast.AST) -> list[ast.stmt]:
    """The expression statements that Python's prompt would print, which are those outside functions."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return []
    if isinstance(node, ast.Expr):
        return [node]
    return [found for child in ast.iter_child_nodes(node) for found in _expressions(child)]


class _Assertions(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        forget = ast.Expr(_call(FORGET, ast.Constant(f"assert {ast.unparse(node.test)}")))
        node.test = _noting_operands(node.test)
        if node.msg is None:
            node.msg = ast.Constant(BY_ASSERT)
        else:
            node.msg = ast.JoinedStr([ast.Constant(BY_ASSERT), ast.FormattedValue(node.msg, ord("s"))])
        return [ast.copy_location(forget, node), node]


class _ForHandles(ast.NodeTransformer):
    """Questions about an object's class have to be put to the process that holds it."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("type"), [_], []):
                node.func = ast.Name(TYPE, ast.Load())
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        is_of_types = any(isinstance(part, ast.Name) and part.id == TYPE for part in ast.walk(node))
        if is_of_types and len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            return _call(SAME, node.left, node.comparators[0], ast.Constant(isinstance(node.ops[0], ast.Eq)))
        return node


def _noting_operands(node: ast.expr) -> ast.expr:
    match node:
        case ast.BoolOp():
            node.values = [_noting_operands(value) for value in node.values]
        case ast.UnaryOp(ast.Not()):
            node.operand = _noting_operands(node.operand)
        case ast.Compare():
            node.left, *node.comparators = map(_noted, (node.left, *node.comparators))
        case ast.Call(ast.Attribute(ast.Compare() | ast.Call() as receiver, "all" | "any") as method, []):
            method.value = _noting_operands(receiver)
        case ast.Call(ast.Attribute(attr="all" | "any") | ast.Name("all" | "any"), [ast.Compare() | ast.Call() as one]):
            node.args = [_noting_operands(one)]
        case ast.Call(args=[_, *_]):
            node.args = [_noted(argument) for argument in node.args]
        case _:
            return _noted(node)
    return node


def _noted(node: ast.expr) -> ast.expr:
    """`node`, made to report its value, with its source unless that is a literal, which needs no explaining."""
    if isinstance(node, (ast.Starred, ast.GeneratorExp, ast.Lambda)):
        return node
    text = ast.unparse(node) if any(isinstance(part, ast.Name) for part in ast.walk(node)) else ""
    match node:
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs"), [ast.BinOp(op=ast.Sub()) as difference]):
            difference.left, difference.right = _noted(difference.left), _noted(difference.right)
    return _call(NOTE, ast.Constant(text), node)


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])
