"""Imports point one way."""

import ast

from support import REPOSITORY

# Each may import itself and those before it.
LAYERS = "errors text storage protocol loading worker checks grading reports student gradescope packaging classroom"
LAYERS = [*LAYERS.split(), "authoring", "pytest_plugin", "cli", "__init__", "__main__"]


def test_no_package_imports_a_later_one():
    wrong = []
    for path in (REPOSITORY / "autograder").rglob("*.py"):
        parts = path.relative_to(REPOSITORY / "autograder").with_suffix("").parts
        if {"files", "starter"}.isdisjoint(parts[:-1]):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, (ast.Import, ast.ImportFrom)):
                    names = [f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for alias in node.names]
                    layers = {name.split(".")[1] for name in names if name.startswith("autograder.")}
                    wrong += [(path, layer) for layer in layers if LAYERS.index(layer) > LAYERS.index(parts[0])]
    assert not wrong
