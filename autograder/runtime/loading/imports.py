"""The `import` that student code gets: its own files, the standard library and the assignment's libraries."""

import builtins
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Collection, Sequence
from types import ModuleType
from typing import Any

from autograder.runtime.loading.environment import is_inside
from autograder.runtime.loading.inert import INERT_LIBRARIES, Inert
from autograder.runtime.loading.plotting import PLOTTING_LIBRARIES, Plotter

DECORATIVE = INERT_LIBRARIES | PLOTTING_LIBRARIES  # may be imported in any assignment
CODE_SUFFIXES = (".py", ".ipynb")


class Libraries:
    """Allows imports by list, so that a score does not depend on what else is installed."""

    def __init__(self, allowed: list[str], root: str, plotter: Plotter, interactive: bool) -> None:
        self._allowed, self._root, self._plotter = allowed, root, plotter
        self._inert = INERT_LIBRARIES - {"pdb"} if interactive else INERT_LIBRARIES

    def __call__(self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if level or top in self._allowed:
            return builtins.__import__(name, scope, local, fromlist, level)
        if top in self._inert:
            return Inert()
        if top in PLOTTING_LIBRARIES:
            return self._plotter.library(name if fromlist else top)
        if top not in sys.stdlib_module_names and not self._is_own(top):
            message = (
                f"{top} is not allowed in this assignment, nor is it one of your files. "
                f"Graded code may import {', '.join(self._allowed)} and the standard library."
            )
            raise ModuleNotFoundError(message, name=top)
        return builtins.__import__(name, scope, local, fromlist, level)

    def _is_own(self, name: str) -> bool:
        if module := sys.modules.get(name):
            places = [vars(module).get("__file__"), *vars(module).get("__path__", ())]
        else:
            spec = importlib.util.find_spec(name)
            places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        return name == "__main__" or any(place and is_inside(place, self._root) for place in places)


class OwnFiles:
    """Imports the submission's files, each once under however many names, wherever the folder around them was cut.

    `run` fills a module from the file at a path. `is_caught` tells whether student code would catch an exception.
    """

    def __init__(self, root: str, run: Callable[[ModuleType, str], None], is_caught: Callable[[type], bool]) -> None:
        self.modules: dict[str, ModuleType] = {}  # by path
        self._root, self._run, self._is_caught = root, run, is_caught
        self._packages: dict[str, str] = {}  # folder -> the name that it goes by in a relative import

    def install(self, folder: str) -> None:
        """A student may have started Python in any folder above their main file."""
        folders = [folder]
        while folders[-1] != self._root and is_inside(folders[-1], self._root):
            folders.append(os.path.dirname(folders[-1]))
        sys.path[:0] = folders
        sys.path_hooks.insert(0, self._finder)
        for each in folders:
            sys.path_importer_cache.pop(each, None)

    def importer(self, import_library: Libraries) -> Callable[..., Any]:
        def import_(name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            if level and _package_depth(scope) < level:
                return self._import_above_top(name, scope["__file__"], fromlist, level)
            try:
                return import_library(name, scope, local, fromlist, level)
            except ModuleNotFoundError as error:
                is_own_name = f"{name}.".startswith(f"{error.name}.") or level
                if (
                    not is_own_name
                    or self._is_caught(ImportError)
                    or not (module := self._misplaced(name, fromlist or ()))
                ):
                    raise
                return module

        return import_

    def _import_above_top(self, name: str, file: str, fromlist: Collection[str], level: int) -> Any:
        """A relative import from a file that was loaded without the package around it."""
        folder = os.path.abspath(os.path.join(file, *[os.pardir] * level))
        try:
            return self._import_from(folder if is_inside(folder, self._root) else self._root, name, fromlist)
        except ImportError:
            if self._is_caught(ImportError) or not (module := self._misplaced(name, list(fromlist))):
                raise
            return module

    def _misplaced(self, name: str, fromlist: Sequence[str]) -> ModuleType | None:
        """Uploads lose their folders, and code names folders that only its author has. The file's own name remains."""
        top, last = name.partition(".")[0], name.rpartition(".")[2]
        if top and top not in sys.modules and importlib.util.find_spec(top):
            return None  # a library that is installed, but not allowed
        folders = {module_name(path): _parent_folder(path) for path in reversed(code_files(self._root))}
        if last in folders:
            module = self._import_from(folders[last], last, ["__name__"])
        elif fromlist and fromlist[0] in folders:
            module = self._import_from(folders[fromlist[0]], "", fromlist)
        else:
            return None
        for part in [] if fromlist else reversed(name.split(".")[1:]):  # `import a.b` binds `a`
            module, inner = ModuleType(top), module
            setattr(module, part, inner)
        return module

    def _import_from(self, folder: str, name: str, fromlist: Collection[str]) -> ModuleType:
        if folder not in self._packages:
            package = self._packages[folder] = f"_submitted_{len(self._packages)}"
            module = sys.modules[package] = ModuleType(package)
            module.__path__, module.__package__ = [folder], package
            if os.path.isfile(path := os.path.join(folder, "__init__.py")):
                module.__file__ = path
                self._execute(module, path)
        return builtins.__import__(f"{self._packages[folder]}.{name}".rstrip("."), fromlist=list(fromlist))

    def _finder(self, folder: str) -> importlib.machinery.FileFinder:
        if not is_inside(folder, self._root):
            raise ImportError
        execute = self._execute

        class OwnFileLoader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                execute(module, os.path.abspath(self.path))

        return importlib.machinery.FileFinder(folder, (OwnFileLoader, list(CODE_SUFFIXES)))

    def _execute(self, module: ModuleType, path: str) -> None:
        if self.modules.setdefault(path, module) is not module:
            sys.modules[module.__name__] = self.modules[path]  # an import gives whatever it then finds here
            return
        try:
            self._run(module, path)
        except BaseException:
            del self.modules[path]
            raise


def code_files(root: str) -> list[str]:
    """Their paths, the shallowest first."""
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names]
    return sorted((path for path in paths if path.endswith(CODE_SUFFIXES)), key=lambda path: (path.count(os.sep), path))


def _package_depth(scope: dict[str, Any]) -> int:
    package = scope.get("__package__")
    return len(package.split(".")) if package else 0


def module_name(path: str) -> str:
    """The last part of the name that the file is imported by."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    return os.path.basename(folder) if name == "__init__" else name


def _parent_folder(path: str) -> str:
    """The folder that `module_name(path)` is imported from."""
    folder = os.path.dirname(path)
    return os.path.dirname(folder) if os.path.basename(path) == "__init__.py" else folder
