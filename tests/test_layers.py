"""Imports point one way."""

import ast

from support import REPOSITORY

# Each may import itself and those before it.
RUNTIME = "errors text storage model protocol loading confinement worker checks submission diagnosis grading reports"
RUNTIME += " student gradescope"
OTHERS = "course build executors classroom authoring pytest_plugin cli __init__ __main__"
LAYERS = ["runtime.__init__", *(f"runtime.{name}" for name in RUNTIME.split()), *OTHERS.split()]


def layer_of(parts):
    return LAYERS.index(".".join(parts[:2]) if parts[0] == "runtime" else parts[0])


def test_no_package_imports_a_later_one():
    wrong = []
    for path in (REPOSITORY / "autograder").rglob("*.py"):
        parts = path.relative_to(REPOSITORY / "autograder").with_suffix("").parts
        if {"files", "starter"}.isdisjoint(parts[:-1]):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, (ast.Import, ast.ImportFrom)):
                    names = [f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names]
                    ours = [name for name in names if name.startswith("autograder.")]
                    wrong += [(path, name) for name in ours if layer_of(name.split(".")[1:]) > layer_of(parts)]
    assert not wrong
