"""Lets check files import the student's module and their own helpers, and leaves no trace of either."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

import numpy as np
from gradescope_utils.autograder_utils import files

from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.text import listing


class _ProvidedFinder:
    """Finds only the assignment's own files in `root`. In a handout, a student's random.py may be there too."""

    def __init__(self, root: Path, provided: Iterable[str]) -> None:
        self._root = root
        self._names = {"checks", "hidden", *(file.partition("/")[0].removesuffix(".py") for file in provided)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._names:
            return None
        return PathFinder.find_spec(name, [str(self._root), *sys.path])


@contextlib.contextmanager
def import_scope(root: Path, module: ModuleType, provided: Iterable[str]) -> Iterator[None]:
    """Leave no trace in the import system, so that another assignment can use the same names."""
    path, before = sys.path[:], dict(sys.modules)
    finder = _ProvidedFinder(root, provided)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    proxies = _with_submodules(module)
    sys.modules.update(proxies)
    entropy, find_missing = np.random.bit_generator.randbits, files.check_submitted_files  # type: ignore[attr-defined]
    files.check_submitted_files = partial(_missing_files, [_file_name(proxy) for proxy in proxies.values()])
    try:
        yield
    finally:
        np.random.bit_generator.randbits, files.check_submitted_files = entropy, find_missing  # type: ignore[attr-defined]
        sys.path[:] = path
        sys.meta_path.remove(finder)
        packages = {name for name in sys.modules if name.partition(".")[0] in ("checks", "hidden")}
        for name in (ours := {*proxies, *packages, *modules_below(root)}):
            sys.modules.pop(name, None)
        sys.modules.update({name: before[name] for name in ours & before.keys()})


def _with_submodules(module: ModuleType) -> dict[str, ModuleType]:
    """By name. The one that holds a list of files has none."""
    found = {module.__name__: module} if module.__name__ else {}
    for inner in vars(module).values():
        found |= _with_submodules(inner) if isinstance(inner, ModuleType) else {}
    return found


def _file_name(module: ModuleType) -> str:
    return "__init__.py" if "__path__" in vars(module) else f"{module.__name__.rpartition('.')[2]}.py"


def modules_below(root: Path, check_folders: Iterable[Path] = ()) -> dict[str, ModuleType]:
    """Imported from the assignment's files. In a handout, this package and a virtual environment are there too."""
    folders = tuple(os.path.join(folder, "") for folder in (root / "checks", root / "hidden", *check_folders))
    top = os.path.join(root, "")
    return {
        name: module
        for name, module in list(sys.modules.items())
        if (file := _file_of(module)).startswith(folders) or file == f"{top}{name}.py"
    }


class CheckModules:
    """The modules that were imported for each folder of checks. Public and hidden files may share their names."""

    def __init__(self, root: Path, folders: list[Path]) -> None:
        self._root, self._folders = root, folders
        self._current: Path | None = None
        self._imported: dict[Path, dict[str, ModuleType]] = {}  # by folder, and each after those that it imports
        self._by_file: dict[str, ModuleType] = {}
        self._check_files: set[str] = set()
        self._touched: set[ModuleType] = set()

    def enter_folder_of(self, path: Path) -> None:
        """Let the files in that folder outrank those of their names that are imported already."""
        folder = self._folder_of(path)
        if folder is None or folder == self._current:
            return
        self.note_imports()
        self._current = folder
        sys.path.insert(0, str(folder))
        for other in (other for other in self._folders if other != folder):
            for name, module in modules_below(self._root, [other]).items():
                file = Path(_file_of(module))
                if file.is_relative_to(other) and (folder / file.relative_to(other)).is_file():
                    del sys.modules[name]
        own = modules_below(self._root, [folder])
        for file in (*folder.glob("*.py"), *folder.glob("*/__init__.py")):
            name = file.parent.name if file.stem == "__init__" else file.stem
            if name not in own or _file_of(own[name]) != str(file):
                sys.modules.pop(name, None)

    def note_imports(self, check_files: Iterable[Path] = ()) -> None:
        self._check_files.update(map(str, check_files))
        if self._current:
            self._imported.setdefault(self._current, {}).update(modules_below(self._root, self._folders))

    def mark_touched(self) -> None:
        """A check has run in this process, and may have changed any of them."""
        self.note_imports()
        self._touched = {module for modules in self._imported.values() for module in modules.values()}

    def import_again_if_touched(self, check_file: Path) -> bool:
        """Run that file's code anew, and its helpers' before it. Returns whether there was a need to."""
        if not self._touched:
            return False
        modules = self._imported.get(self._folder_of(check_file) or check_file, {})
        other_checks = self._check_files - {str(check_file)}
        stale = [module for module in modules.values() if module in self._touched]
        stale = [module for module in stale if _file_of(module) not in other_checks]
        if stale:
            sys.modules.update(modules)
        for module in stale:
            self._touched.discard(module)
            if module.__spec__ and module.__spec__.loader:
                fix_randomness(0)
                module.__spec__.loader.exec_module(module)
        return bool(stale)

    def from_file(self, name: str) -> ModuleType:
        """The module that was imported from that file below the root."""
        if name not in self._by_file:
            file = str(self._root / name)
            groups = (*self._imported.values(), sys.modules)
            self._by_file[name] = next(m for group in groups for m in group.values() if _file_of(m) == file)
        return self._by_file[name]

    def _folder_of(self, path: Path) -> Path | None:
        return next((folder for folder in self._folders if path.is_relative_to(folder)), None)


def _file_of(module: ModuleType) -> str:
    return getattr(module, "__dict__", {}).get("__file__") or ""


def _missing_files(graded: list[str], paths: list[str], base: str = "") -> list[str]:
    """In place of gradescope-utils' `check_submitted_files`: no check runs unless the work has been found."""
    if any(os.path.basename(path) not in graded for path in paths):
        raise Unsupported(f"check_submitted_files can ask for only {listing(graded)}: no other file is graded")
    return []
