"""Runs a module as a program, in a fork, which has the same confinement and limits as this process."""

import atexit
import contextlib
import gc
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import msgspec

from autograder.runtime.confinement.blocked import blocked_actions
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.loading.printing import MAX_PRINTED
from autograder.runtime.loading.script import SCRIPT, Script
from autograder.runtime.loading.tracebacks import describe
from autograder.runtime.protocol.calls import Ended
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.worker.forks import fork

_Report = tuple[Raised | None, list[str]]  # from the fork: what ended it, and what confinement stopped
_CLOCK_TICK = 0.01  # seconds, of the clock that stamps files


def run_program(module: ModuleType, arguments: list[str], stdin: bytes, files: dict[str, bytes]) -> bytes:
    """An encoded `Ended`. `files` are put in its folder first."""
    if hasattr(module, "__path__") or str(vars(module).get("__file__")).endswith("__init__.py"):
        module = vars(module)["__builtins__"]["__import__"](f"{module.__name__}.__main__", None, None, ["__file__"])
    script: Script | None = vars(module).get(SCRIPT)
    if not script:
        raise RuntimeError("this check runs a file as a program. Save your work, and run: python check.py")
    folder = Path(script.folder())
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    before = _stamps(folder)
    if any(time.time_ns() - changed < _CLOCK_TICK * 1e9 for changed, _, _ in before.values()):
        time.sleep(_CLOCK_TICK)  # or writing such a file again might not show
    with contextlib.ExitStack() as stack:
        *streams, report = (stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(4))
        streams[0].write(stdin)
        streams[0].seek(0)
        status = _in_own_process(lambda: _be_the_program(script, module, folder, arguments, streams, report))
        stdout, stderr, reported = (_contents(file) for file in (*streams[1:], report))
    written = {
        name: (folder / name).read_bytes() for name, stamp in _stamps(folder).items() if before.get(name) != stamp
    }
    raised, blocked = msgspec.msgpack.decode(reported, type=_Report) if reported else (None, [])
    blocked_actions.update(blocked)
    return msgspec.msgpack.encode(Ended(status, stdout, stderr, written, raised, script.calls))


def _in_own_process(program: Callable[[], int]) -> int:
    if not hasattr(os, "fork"):
        return program()

    def run_and_exit() -> None:
        atexit._clear()  # those are the parent's
        os._exit(program())

    child = fork(run_and_exit)
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except BaseException:  # the reference has run out of time
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        raise


def _be_the_program(
    script: Script, module: ModuleType, folder: Path, arguments: list[str], streams: list[Any], report: IO[bytes]
) -> int:
    """Returns the exit status. All is put back afterwards, for a system where this is no fork."""
    with contextlib.ExitStack() as undo:
        undo.callback(vars(sys).update, {name: vars(sys)[name] for name in ("stdin", "stdout", "stderr", "argv")})
        undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        undo.callback(os.chdir, os.getcwd())
        for fd, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams)):
            undo.callback(_restore, fd, os.dup(fd))
            os.dup2(stream.fileno(), fd)
            setattr(sys, name, undo.enter_context(open(fd, "w" if fd else "r", encoding="utf-8", closefd=False)))
        os.chdir(folder)
        sys.argv = [os.path.basename(module.__file__ or ""), *arguments]
        fix_randomness(0)
        status, raised = _ending(script, module)
        report.write(msgspec.msgpack.encode((raised, list(blocked_actions))))
        if hasattr(os, "fork"):
            atexit._run_exitfuncs()
        vars(sys.modules["__main__"]).clear()  # which flushes the files that it left open, as Python's exit would
        gc.collect()
    return status


def _ending(script: Script, module: ModuleType) -> tuple[int, Raised | None]:
    try:
        script.run(module)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) % 256, None
        print(request.code, file=sys.stderr)
        return 1, None
    except BaseException as error:
        raised = describe(error)
        lines = ["Traceback (most recent call last):", *(f"  {line}" for line in raised.frames)]
        print(*lines, f"{raised.types[0]}: {raised.message}", sep="\n", file=sys.stderr)
        return 1, raised
    return 0, None


def _restore(fd: int, saved: int) -> None:
    os.dup2(saved, fd)
    os.close(saved)


def _contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(MAX_PRINTED)


def _stamps(folder: Path) -> dict[str, tuple[int, int, int]]:
    found = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    return {path.relative_to(folder).as_posix(): (s.st_mtime_ns, s.st_size, s.st_ino) for path, s in found.items()}
