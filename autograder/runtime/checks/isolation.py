"""Runs a case in a fork of the grader, so that whatever it changes is gone afterwards.

The worker's pipes and its watchdog stay with the grader, which passes the fork's requests on. The two exchange
pickles, since both run only the course's code. What the worker sent is just bytes in them.
"""

import contextlib
import importlib
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from enum import Enum, auto
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from autograder.runtime.checks import pickling
from autograder.runtime.checks.execution import Transport
from autograder.runtime.checks.namespaces import modules_below
from autograder.runtime.errors import GraderFault
from autograder.runtime.loading.printing import Printed
from autograder.runtime.protocol.channel import Answer, Frame

T = TypeVar("T")


class _Kind(Enum):
    CALL = auto()
    RETURN = auto()
    RAISE = auto()


class _Peer:
    """The other process. Either may call the other, also while it waits for the answer to a call of its own."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def call(self, arguments: tuple[Any, ...], serve: Callable[..., Any]) -> Any:
        self._connection.send((_Kind.CALL, arguments))
        return self.wait(serve)

    def wait(self, serve: Callable[..., Any]) -> Any:
        while True:
            try:
                kind, content = self._connection.recv()
            except (EOFError, ConnectionError):
                raise GraderFault("The process that ran a check died.") from None
            if kind is _Kind.RETURN:
                return content
            if kind is _Kind.RAISE:
                raise pickling.loads(content)
            self.answer(serve, *content)

    def answer(self, function: Callable[..., Any], *arguments: Any) -> None:
        try:
            message = _Kind.RETURN, function(*arguments)
        except (KeyboardInterrupt, GraderFault):
            raise
        except BaseException as error:
            message = _Kind.RAISE, pickling.dumps(error)
        with contextlib.suppress(ConnectionError):  # its death shows when it is next waited for
            self._connection.send(message)


def run_in_fork(work: Callable[[Path, Transport], T], transport: Transport, root: Path) -> T:
    """`work(folder, transport)`, where `folder` stands in for `root` and is thrown away with all that is put there."""
    ours, theirs = Pipe()
    with ours, theirs, tempfile.TemporaryDirectory(prefix="autograder-check-") as folder:
        if not (fork := os.fork()):
            ours.close()
            _be_the_fork(_Peer(theirs), work, root, Path(folder))
        theirs.close()
        try:
            result, imported = pickling.loads(_relay(_Peer(ours), transport))
        finally:
            os.kill(fork, signal.SIGKILL)
            os.waitpid(fork, 0)
    # A library that a check imports late, as torch.optim does, would otherwise be imported again in every fork.
    for name in imported:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    return result  # type: ignore[no-any-return]


def _relay(fork: _Peer, transport: Transport) -> bytes:
    def ask_check(callback: Frame) -> Frame:
        return fork.call((callback,), ask_host)  # type: ignore[no-any-return]

    def ask_host(request: Frame, name: str) -> tuple[Frame, str]:
        with contextlib.redirect_stdout(Printed()) as printed:  # by a host that runs code in this process
            return transport(request, ask_check, name), printed.getvalue()

    return fork.wait(ask_host)  # type: ignore[no-any-return]


def _be_the_fork(grader: _Peer, work: Callable[[Path, Transport], object], root: Path, folder: Path) -> NoReturn:
    def transport(request: Frame, answer: Answer, name: str) -> Frame:
        reply, printed = grader.call((request, name), answer)
        sys.stdout.write(printed)
        return reply  # type: ignore[no-any-return]

    def run() -> bytes:
        for entry in root.iterdir():
            (folder / entry.name).symlink_to(entry)
        tempfile.tempdir = tempfile.mkdtemp(dir=folder)
        known = len(sys.modules)  # only counted, since a fork has to copy each page that it reads an object in
        result = work(folder, transport)
        imported = list(sys.modules)[known:] if len(sys.modules) > known else []
        own = modules_below(root) if imported else {}
        return pickling.dumps((result, [name for name in imported if name not in own]))

    try:
        grader.answer(run)
    finally:
        os._exit(0)
