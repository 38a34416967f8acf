"""What `get_ipython()` gives. The magics that can change an answer work, and the rest do nothing."""

import contextlib
import importlib
import os
import re
import shlex
import sys
import timeit
from collections.abc import Callable, Coroutine
from types import SimpleNamespace
from typing import Any

from autograder.runtime.loading.inert import Inert

Namespace = dict[str, Any]

FORGOTTEN = "__forgotten__"  # among a notebook's names: those that `%reset` removed
_TIMEIT_OPTIONS = re.compile(r"^(\s*-([nrp]\s*\d+|[a-z]+))*\s*")


class Shell(Inert):
    """`run_file` is given a file's path, the caller's names, and whether the file shares them from the start."""

    def __init__(self, run_file: Callable[[str, Namespace, bool], None]) -> None:
        super().__init__()
        self._run_file = run_file

    def run_line_magic(self, name: str, line: str) -> Any:
        names = sys._getframe(1).f_globals
        if name == "timeit" and "-o" in line.split():  # otherwise it only prints
            return _timing(_TIMEIT_OPTIONS.sub("", line), names)
        if name == "run":
            self._run(shlex.split(line, comments=True), names)
        elif name == "reset" and all(word.startswith("-") for word in line.split()):
            forgotten = {own: names.pop(own) for own in list(names) if not own.startswith("__")}
            names[FORGOTTEN] = names.get(FORGOTTEN, {}) | forgotten
        elif name == "cd":
            os.chdir(line.strip("'\" "))
        elif name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)\s*[= ]\s*(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif name in ("system", "mkdir"):
            self.system(line if name == "system" else f"mkdir {line}")
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        """The code in a cell such as `%%time` was taken out of it when it was parsed."""
        if name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with open(path, "a" if options else "w", encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()

    def displayed(self, count: int, value: Any) -> tuple[Any, Any, dict[int, Any]]:
        """`_`, `__` and `Out`, after the cell with this count has ended in `value`."""
        outputs: dict[int, Any] = dict(sys._getframe(1).f_globals.get("Out", {}))
        if value is not None:
            outputs[count] = value
        *_, before_last, last = ["", "", *outputs.values()]
        return last, before_last, outputs

    def system(self, command: str) -> None:
        """No program may start, but later code often saves into a folder that was made this way."""
        if command.startswith("mkdir "):
            for word in shlex.split(command, comments=True)[1:]:
                if not word.startswith("-"):
                    os.makedirs(word, exist_ok=True)

    def _run(self, words: list[str], names: Namespace) -> None:
        file = next(word for word in words if not word.startswith("-"))
        path = next((path for path in (file, f"{file}.py", f"{file}.ipynb") if os.path.isfile(path)), file)
        self._run_file(os.path.abspath(path), names, "-i" in words or path.endswith(".ipynb"))


def _timing(code: str, names: Namespace) -> SimpleNamespace:
    """Of a single run, since nobody is waiting for a precise figure."""
    seconds = timeit.timeit(code, number=1, globals=names)
    return SimpleNamespace(
        best=seconds, worst=seconds, average=seconds, stdev=0.0, timings=[seconds], loops=1, repeat=1
    )


def run_to_completion(statement: Coroutine[Any, Any, Any]) -> None:
    import asyncio  # only now, since few notebooks use `await`

    with contextlib.closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(statement)
