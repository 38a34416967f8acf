"""Lets check files import the student's module and their own helpers, and leaves no trace of either."""

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
from gradescope_utils.autograder_utils import files

from autograder.runtime.checks.failure import Unsupported


@contextlib.contextmanager
def import_scope(root: Path, module: ModuleType) -> Iterator[None]:
    """Leave no trace in the import system, so that another assignment can use the same names."""
    path, before = sys.path[:], dict(sys.modules)
    sys.path.insert(0, str(root))
    sys.modules[module.__name__] = module
    entropy, find_missing = np.random.bit_generator.randbits, files.check_submitted_files  # type: ignore[attr-defined]
    files.check_submitted_files = partial(_missing_files, f"{module.__name__}.py")
    try:
        yield
    finally:
        np.random.bit_generator.randbits, files.check_submitted_files = entropy, find_missing  # type: ignore[attr-defined]
        sys.path[:] = path
        packages = {name for name in sys.modules if name.partition(".")[0] in ("checks", "hidden")}
        for name in (ours := {module.__name__, *packages, *modules_below(root)}):
            sys.modules.pop(name, None)
        sys.modules.update({name: before[name] for name in ours & before.keys()})


def modules_below(root: Path) -> dict[str, ModuleType]:
    """Imported from the assignment's files. In a handout, this package and a virtual environment are there too."""
    folders = tuple(os.path.join(root, name, "") for name in ("checks", "hidden"))
    return {
        name: module
        for name, module in list(sys.modules.items())
        if (file := _file_of(module)).startswith(folders) or os.path.dirname(file) == str(root)
    }


def forget_namesakes(root: Path, folder: Path) -> None:
    """Let the check files, helpers and packages in `folder` outrank those of their names that are imported already."""
    for name, module in modules_below(root).items():
        if (folder / os.path.relpath(_file_of(module), root / "checks")).is_file():
            del sys.modules[name]
    for path in (*folder.glob("*.py"), *folder.glob("*/__init__.py")):
        sys.modules.pop(path.parent.name if path.stem == "__init__" else path.stem, None)


def _file_of(module: ModuleType) -> str:
    return getattr(module, "__dict__", {}).get("__file__") or ""


def _missing_files(main_file: str, paths: list[str], base: str = "") -> list[str]:
    """In place of gradescope-utils' `check_submitted_files`: no check runs unless the main file has been found."""
    if any(os.path.basename(path) != main_file for path in paths):
        raise Unsupported(f"check_submitted_files can ask for only {main_file}, the one file that is graded")
    return []
