"""One run of one check: who it talks to, and what it has seen so far."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct

from autograder.runtime.checks.failure import Draw, Unsupported
from autograder.runtime.model.bundle import Copied
from autograder.runtime.model.result import Margin
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.messages import Raised

# Sends a request and returns the reply. It is also told the name of what is being called.
Transport = Callable[[Frame, Answer, str], Frame]


class Call(Struct):
    name: str = ""
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}
    is_read: bool = False  # of an attribute or a constant
    result: Any = None
    changed: list[int] = []  # positions of the arguments that it changed
    ended_in_callback: bool = False  # a function that the check passed in raised, and the call let that through


@dataclass
class Execution:
    seed: int
    data_folders: list[Path]
    exceptions: dict[str, list[str]] = field(default_factory=dict)  # the module's exception classes -> their bases
    names: Collection[str] = ()  # that the reference defines
    allows_operators: bool = True
    max_reply: float = math.inf
    is_recording: bool = False
    may_keep_state: bool = False  # in the check's own files, which then have to be imported again
    copied: Copied | None = None
    stop: int | None = None  # of a master notebook: the check sees the names as they stand there
    student: Any = field(init=False)  # the two modules' handles, once it is connected
    reference: Any = field(init=False)

    last_call: Call = field(default_factory=Call)
    requests: int = 0
    largest_reply: int = 0
    names_used: set[str] = field(default_factory=set)
    used_operators: bool = False
    tensor_dtypes: set[str] = field(default_factory=set)  # of the tensors that the check has passed in
    # If the check fails, this is why: an attribute that it set and the code never reads, or what ended a program.
    root_cause: Raised | None = None
    blocked: set[str] = field(default_factory=set)
    margins: list[Margin] = field(default_factory=list)
    figures: list[Draw] = field(default_factory=list)
    fatal: BaseException | None = None  # decides the verdict even if the check catches it
    unspoiled: dict[int, Any] = field(default_factory=dict)  # id -> an argument before student code changed it
    final_assertions: list[Callable[[], None]] = field(default_factory=list)  # made once the check has passed
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        _running.append(self)
        try:
            with self.cleanup:
                yield
        finally:
            _running.pop()


_running: list[Execution] = []


def is_running() -> bool:
    return bool(_running)


def current() -> Execution:
    if not _running:
        raise Unsupported("student code can only be used inside a check or a fixture, not while the file is imported")
    return _running[-1]


def current_or_blank() -> Execution:
    """For the assertions, which also work outside a check."""
    return _running[-1] if _running else Execution(0, [])
