"""Lets a check run the submission, or the reference, as a program."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NoReturn, TypeVar

import msgspec

from autograder.runtime.checks.execution import Call, current
from autograder.runtime.checks.failure import Failure, Unsupported
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.imports import handle_of
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.calls import Ended
from autograder.runtime.text import listing, printable
from autograder.runtime.worker.client import Stopped

Content = TypeVar("Content", str, bytes)


class _Written(dict[str, Content]):
    def __missing__(self, name: str) -> NoReturn:
        __tracebackhide__ = True
        others = f" It wrote {printable(listing(sorted(self)), 200)}." if self else ""
        raise Failure(f"The program did not write {name}.{others}", got="no file")


@dataclass(frozen=True)
class ProgramRun:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    files: Mapping[str, str]  # that it wrote, by their paths from its folder
    binary_files: Mapping[str, bytes]  # the same, as they are


def run_program(
    module: Any, *arguments: object, stdin: str | bytes = "", files: Mapping[str, str | bytes | Path] | None = None
) -> ProgramRun:
    """Run `student`, `reference` or one of their modules as `python FILE ARGUMENTS` would.

    `files` are put in its folder first. So is each argument that is the `Path` of a file, which it gets by its name.
    """
    __tracebackhide__ = True
    execution, module = current(), handle_of(module)
    if not isinstance(module, Handle) or module._type_name != "module":
        raise Unsupported("run_program takes student, reference or one of their modules, as in run_program(student)")
    given = {path.name: path for path in arguments if isinstance(path, Path) and path.is_file()} | dict(files or {})
    for name in given:
        if os.path.isabs(name) or ".." in PurePosixPath(name).parts:
            raise Unsupported(f"run_program puts files in the program's own folder, which {name} is outside of")
    words = [argument.name if isinstance(argument, Path) else str(argument) for argument in arguments]
    is_student = module._link is execution.student._link
    if is_student:
        execution.last_call = Call("The program", tuple(words))
    contents = {name: _as_bytes(content) for name, content in given.items()}
    encoded = module._link.request("run_program", (module, words, _as_bytes(stdin), contents))
    try:
        ended = msgspec.msgpack.decode(encoded, type=Ended)
    except (TypeError, msgspec.MsgspecError) as error:
        raise Stopped(Status.CRASH, "sent the grader a reply that makes no sense") from error
    texts = _Written({name: _as_text(content) for name, content in ended.files.items()})
    run = ProgramRun(ended.status, _as_text(ended.stdout), _as_text(ended.stderr), texts, _Written(ended.files))
    if is_student:
        execution.last_call.result = [run.stdout, *run.files.values()]
        execution.names_used.update(ended.calls)
        execution.root_cause = execution.root_cause or ended.raised
    return run


def _as_bytes(content: str | bytes | Path) -> bytes:
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def _as_text(content: bytes) -> str:
    return content.decode(errors="replace").replace("\r\n", "\n")
