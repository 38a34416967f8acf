"""The submission process: it loads one submission, and serves one check after another."""

import contextlib
import faulthandler
import gc
import os
import random
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from autograder.runtime.confinement.blocked import blocked_actions
from autograder.runtime.loading.environment import fix_randomness
from autograder.runtime.loading.loader import Loader
from autograder.runtime.loading.parsing import statements_of
from autograder.runtime.loading.printing import Printed
from autograder.runtime.loading.restorable import Snapshot, snapshot_of
from autograder.runtime.model.source import Cell
from autograder.runtime.protocol.calls import Request
from autograder.runtime.protocol.channel import EXITED, REPLY, REQUEST, Channel, Frame
from autograder.runtime.protocol.messages import Program
from autograder.runtime.protocol.wire import Encoder
from autograder.runtime.worker import hand_over
from autograder.runtime.worker.forks import fork
from autograder.runtime.worker.scratch import STACK_FILE
from autograder.runtime.worker.server import Server

_read_program = msgspec.msgpack.Decoder(Program).decode


def serve_submission(channel: Channel, scratch: str, stack_fd: int) -> None:
    for module, program in _loads(channel, scratch, stack_fd):
        if not program.must_fork and (snapshot := snapshot_of(module, program.entry_points)):
            _serve_checks(channel, module, snapshot)
        else:
            _fork_checks(channel, module)


def main_without_fork(scratch: str) -> None:
    """Load the submission and serve one check, over standard input and output."""
    channel = Channel(os.dup(0), os.dup(1))
    for fd in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), fd)
    prepare(scratch)
    for module, _ in _loads(channel, scratch, os.open(Path(scratch).with_name(STACK_FILE), os.O_WRONLY)):
        if channel.awaits_request():
            _serve(channel, module)
            os._exit(0)


def prepare(scratch: str) -> None:
    """Do once what every fork would otherwise do for the first time."""
    gc.freeze()
    gc.enable()  # it was off, to speed up the imports
    warnings.simplefilter("ignore")
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.stdout = Printed()
    np.ones((64, 64)) @ np.ones((64, 64))
    fix_randomness(0)
    module = ModuleType("warm_up")
    source = Cell("warm up", "import numpy as np\nX = np.ones((2, 2))\ndef f(a): return np.exp(a).sum(axis=0) @ X")
    for _ in range(20):  # Python specialises code after a few runs, and doing so in a fork copies its page
        for statement in statements_of([source], []):
            exec(statement.code, vars(module))
        server = Server(module)
        for operation, operands in (("getattr", [["handle", 0], "f"]), ("call", [["handle", 1], module.X])):
            encoder = Encoder(lambda value: value)
            server.exchange(encoder.frame(Request(operation, [operands[0], encoder.pack(operands[1])])), bytearray)


def _loads(channel: Channel, scratch: str, stack_fd: int) -> Iterator[tuple[ModuleType, Program]]:
    """The submission as loaded and, in a master notebook's, as loaded further whenever checks have ended."""
    faulthandler.enable(stack_fd, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGTERM, stack_fd, all_threads=False)
    sys.dont_write_bytecode = True
    random.seed(0)
    program = _read_program(channel.receive()[1])
    loader = Loader(program, scratch, lambda place: channel.exchange(place.encode(), bytearray))
    module, loaded = loader.load()
    while True:
        channel.send(REPLY, msgspec.msgpack.encode(msgspec.structs.replace(loaded, blocked=list(blocked_actions))))
        yield module, program
        if not program.stops:
            return
        module, loaded = loader.resume(_read_program(channel.receive()[1]).until)


def _serve_checks(channel: Channel, module: ModuleType, snapshot: Snapshot) -> None:
    python_state = random.getstate()
    numpy_state: Any = np.random.get_state(legacy=False)
    if "key" in numpy_state["state"]:
        numpy_state["state"]["key"] = numpy_state["state"]["key"].tolist()  # which is set 20 times faster
    gc.freeze()
    while channel.awaits_request():
        collections = gc.get_count()[1:]
        server = _serve(channel, module)
        is_undone = all(map(snapshot.can_undo_assignment_to, server.assigned_to))
        is_undone = is_undone and not server.may_have_changed_anything
        del server
        is_undone = snapshot.restore() and is_undone
        # One check's models must not count against the next one's memory. Until a collection has run, all are young.
        gc.collect(0 if gc.get_count()[1:] == collections else 2)
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        channel.send(EXITED, bytes(2) + b"changed by the check" * (not is_undone))


def _fork_checks(channel: Channel, module: ModuleType) -> None:
    state = random.getstate()  # Python reseeds it in every fork

    def run_check() -> None:
        random.setstate(state)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        _serve(channel, module)
        os._exit(0)  # without first freeing what the check made

    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])  # or its traceback would mingle with a check's
    gc.freeze()
    while channel.awaits_request():
        pid = fork(run_check)
        channel.leave_to_fork()
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        ending = status.to_bytes(2, "little", signed=True)
        with contextlib.suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
            ending += b"left a process behind"
        channel.send(EXITED, ending)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def _serve(channel: Channel, module: ModuleType) -> Server:
    server = Server(module)
    current = server

    def answer(request: Frame) -> Frame:
        nonlocal current
        if current is server and request.startswith(hand_over.MARK):
            current = hand_over.take_over(request, module)
            return bytearray()
        return current.exchange(request, lambda callback: channel.exchange(callback, answer))

    while (message := channel.receive())[0] == REQUEST:
        reply = answer(message[1])
        del message  # large arguments are freed before the grader makes room for a large result
        channel.send(REPLY, reply)
        del reply
    server.release_tensors()
    return server
