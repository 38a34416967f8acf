"""Cuts a class that several questions share, so that a notebook has each question's methods beside its text.

Each piece is written `class Tensor(Tensor):`, which adds to the class so far. It is plain Python, and can run again.
"""

import ast

from autograder.runtime.model.config import Config

_ADDS = "  # adds these methods to the class above; after an edit, run only this cell again"


def cut_shared_classes(stub: str, config: Config) -> tuple[str, dict[str, list[str]]]:
    """The stub without those methods, and for each question the cells that add its own."""
    lines, tree = stub.split("\n"), ast.parse(stub)
    question_of = {name: key for key, question in config.questions.items() for name in question.defines}
    cells: dict[str, list[str]] = {}
    moved: set[int] = set()
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        pieces: dict[str, list[int]] = {}  # by question, the indexes of its lines
        methods = set()
        for previous, member in zip(owner.body, owner.body[1:]):
            if isinstance(member, ast.FunctionDef) and (key := question_of.get(f"{owner.name}.{member.name}")):
                # The comments above a method go with it.
                pieces.setdefault(key, []).extend(range(previous.end_lineno or 0, member.end_lineno or 0))
                methods.add(member.name)
        if len(pieces) < 2 or not _can_grow(owner, methods, tree):
            continue
        for key, indexes in pieces.items():
            body = "\n".join(lines[index] for index in indexes).lstrip("\n")
            cells.setdefault(key, []).append(f"class {owner.name}({owner.name}):{_ADDS}\n{body}")
            moved.update(indexes)
    return "\n".join(line for index, line in enumerate(lines) if index not in moved), cells


def _can_grow(owner: ast.ClassDef, methods: set[str], tree: ast.Module) -> bool:
    """Whether it is a plain class, and nothing takes hold of it or of those methods before they are all there."""
    is_plain = not (owner.bases or owner.keywords or owner.decorator_list)
    has_special_methods = not methods.isdisjoint({"__init__", "__eq__"})  # `__eq__` alone would undo `__hash__`
    held = {node.id for statement in tree.body for node in _run_at_once(statement) if isinstance(node, ast.Name)}
    return is_plain and not has_special_methods and held.isdisjoint({owner.name, *methods})


def _run_at_once(node: ast.AST) -> list[ast.AST]:
    """`node` and all that is in it, but for the bodies of functions."""
    later = node.body if isinstance(node, ast.FunctionDef) else []
    inner = (child for child in ast.iter_child_nodes(node) if child not in later)
    return [node, *(part for child in inner for part in _run_at_once(child))]
