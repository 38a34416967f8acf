"""Loads a submission: its main file or notebook, or each of its several files."""

import ast
import builtins
import importlib.machinery
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.runtime.loading import serial_pools
from autograder.runtime.loading.environment import fix_randomness, is_strict, relax, student_builtins
from autograder.runtime.loading.imports import Libraries, OwnFiles
from autograder.runtime.loading.mentions import mentions_of
from autograder.runtime.loading.module_run import ModuleRun
from autograder.runtime.loading.notes import Notes
from autograder.runtime.loading.plotting import Plotter
from autograder.runtime.loading.runner import Runner
from autograder.runtime.loading.script import SCRIPT, Script
from autograder.runtime.loading.shell import FORGOTTEN, Shell
from autograder.runtime.loading.sources import Sources
from autograder.runtime.loading.statements import Statement
from autograder.runtime.loading.stretches import Stretches
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.model.layout import import_name
from autograder.runtime.model.outline import Place
from autograder.runtime.protocol.messages import Loaded, Program


def gathered(modules: dict[str, ModuleType]) -> ModuleType:
    """From each module by its path in the `Layout`, the one that checks start from."""
    root = modules.get("") or ModuleType("student")
    vars(root).update({path: module for path, module in modules.items() if path and "." not in path})
    return root


class Loader:
    """`root` holds the submission's files. `announce` hears of each statement that could take the process down."""

    def __init__(self, program: Program, root: str, announce: Callable[[str], object], interactive: bool = False):
        self._program, self._announce = program, announce
        self._student = ModuleType("student")
        self._stretches: Stretches | None = None
        self._folder = os.path.normpath(os.path.join(root, program.folder))
        self._notes = Notes(program)
        self._sources = Sources(program, root, self._folder, self._notes)
        self._runner = Runner(program, self._sources, self._notes, announce)
        self._files = OwnFiles(root, self._run, self._runner.is_caught)
        self._swappers = [Swapper(swap) for swap in program.swaps]
        self._statements: list[Statement] = []  # of every file that was run
        libraries = Libraries(program.libraries, root, Plotter(self._runner.budget.expect_delay), interactive)
        self._builtins = student_builtins(self._files.importer(libraries), interactive)
        self._builtins["get_ipython"] = self._get_ipython

    def load(self) -> tuple[ModuleType, Loaded]:
        """What checks know as `student`, and what there is to say about loading it."""
        os.makedirs(self._folder, exist_ok=True)
        os.chdir(self._folder)
        self._files.install(self._folder)
        sys.argv = [f"{self._program.module}.py"]
        self._student = self._load_main() if self._program.layout.is_one_file else self._load_several()
        if not self._stretches:
            self._settle_libraries()
        return self._report()

    def resume(self, until: Place | None) -> tuple[ModuleType, Loaded]:
        """Go on from where `Program.until` had loading pause."""
        assert self._stretches
        self._runner.announce = self._announce
        self._stretches.run(until, self._settle_libraries)
        self._adopt_missing_names(self._student)
        return self._report()

    def _report(self) -> tuple[ModuleType, Loaded]:
        for error in (swapper.error for swapper in self._swappers if swapper.error):
            self._notes.lines.append(f"A definition could not be swapped in: {error!r}")
        self._runner.announce = lambda where: None  # graded code may import more files, on a check's time
        mentions = mentions_of(self._statements)
        loaded = Loaded(self._notes.shortlist(), mentions, self._notes.unbound, overran=self._runner.overran)
        return self._student, loaded

    def _load_main(self) -> ModuleType:
        name, last = self._program.module, self._program.cells[-1]
        path, usual_path = os.path.join(self._folder, last.file), os.path.join(self._folder, f"{name}.py")
        # It goes by the assignment's name for it, unless that would hide another file which it may import.
        aliases = [name] if path == usual_path or not os.path.exists(usual_path) else []
        aliases += ["__main__"] if last.number else [] if aliases else ["_submitted_main"]
        module = self._files.modules[path] = ModuleType(aliases[-1])
        module.__file__ = path
        module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None, origin=path)
        sys.modules.update(dict.fromkeys(aliases, module))
        self._sources.add(path, self._program.cells)
        self._run(module, path, is_main=True)
        self._adopt_missing_names(module)
        return module

    def _load_several(self) -> ModuleType:
        files = self._program.layout.files
        return gathered({path: importlib.import_module(import_name(file)) for path, file in files.items()})

    def _adopt_missing_names(self, main: ModuleType) -> None:
        """A script may import only some graded names from the files with the work, and `%reset` may come last."""
        for name, value in vars(main).pop(FORGOTTEN, {}).items():
            if not hasattr(builtins, name):
                vars(main).setdefault(name, value)
        for path, module in self._files.modules.items():
            if self._sources.name_of(path) not in self._program.provided:
                for name in self._runner.graded & vars(module).keys():
                    vars(main).setdefault(name, vars(module)[name])

    def _run(self, module: ModuleType, path: str, is_main: bool = False) -> None:
        vars(module).update({"__builtins__": self._builtins, STUDENT_MARK: ""})
        statements = self._sources.to_run(path)
        self._statements += statements
        if any(name.startswith(serial_pools.LIBRARIES) for statement in statements for name in statement.mentions):
            serial_pools.replace_process_pools()
        swappers = self._swappers_for(module, path, is_main)
        vars(module)[SCRIPT] = Script(statements, [swapper.swap for swapper in swappers], lambda: self._folder)
        if is_main and self._program.stops:
            self._stretches = Stretches(self._runner, module, statements, swappers)
            self._stretches.run(self._program.until, self._settle_libraries)
        else:
            ModuleRun(self._runner, module, statements, swappers).run()

    def _swappers_for(self, module: ModuleType, path: str, is_main: bool) -> list[Swapper]:
        """A graded module gets its own. A student's helper gets any, since it may be where the work really is."""
        name = self._sources.name_of(path)
        layout = self._program.layout
        graded_as = "" if is_main else None if layout.is_one_file else layout.module_in(name)
        if graded_as is None:
            return [] if name in self._program.provided else self._swappers
        own = [swapper for swapper in self._swappers if swapper.swap.module == graded_as]
        for swapper in own:
            swapper.home = module
        return own

    def _get_ipython(self) -> Shell:
        is_script = sys._getframe(1).f_globals.get("__name__") != "__main__"
        if is_script and self._runner.is_caught(NameError):  # the usual way to ask whether this is a notebook
            raise NameError("name 'get_ipython' is not defined", name="get_ipython")
        return Shell(self._run_magic)

    def _run_magic(self, path: str, names: dict[str, Any], shares_names: bool) -> None:
        """`%run`: the file runs as a script, and its names are then the caller's too."""
        modules = (module for module in self._files.modules.values() if vars(module) is names)
        script = next(modules) if shares_names else ModuleType("__main__")
        vars(script).setdefault("__file__", path)
        self._run(script, path)
        names.update({name: value for name, value in vars(script).items() if not name.startswith("__")})

    def _settle_libraries(self, seed: int = 0) -> None:
        if not any("seed" in name for statement in self._statements for name in statement.mentions):
            fix_randomness(seed)  # how far an experiment got before it was cut must not change a later draw
        # Code that catches nothing can only be harmed by a setting left over from debugging.
        definitions = (statement.node for statement in self._statements if statement.is_definition)
        if is_strict() and not any(isinstance(node, ast.Try) for top in definitions for node in ast.walk(top)):
            relax()
            self._notes.lines.append("Warnings, which your top-level code turns into errors, were left as warnings.")
