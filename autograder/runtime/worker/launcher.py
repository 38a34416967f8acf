"""Starts and ends worker processes. Light to import, so that the zygote can start up while the grader does."""

import atexit
import contextlib
import gc
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from autograder.runtime.errors import GraderFault, Unconfinable
from autograder.runtime.protocol.channel import Channel
from autograder.runtime.worker.scratch import Scratch

ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_MALLOC = (
    "arena_max=1",  # a second would reserve 64 MB of the worker's address space
    "top_pad=4194304",  # keeps freed arrays' pages for reuse
    "hugetlb=1",  # a fork must fault in every page that it uses, so ask for large ones
    "tcache_count=64",  # training frees and allocates many small blocks at a time
)
_LEAVING_SECONDS = 5
_INHERITED = ("OPENBLAS_", "LD_LIBRARY_PATH", "SYSTEMROOT")
# This very copy of the package, even if another is installed. Its folder does not stay on the path: in a handout, it
# holds the student's files too.
_BOOT = """
import gc, sys
gc.disable()
sys.path[:] = [*sys.path[1:], sys.argv[2]]
import autograder
sys.path[:] = sys.argv[3:]
from autograder.runtime.worker import submission_process, zygote
"""


class Launcher:
    """Runs one submission process at a time. Forks of its owner may use it, one after another."""

    def __init__(self) -> None:
        self.forks = hasattr(os, "fork")
        self.scratch = Scratch()
        self.group = 0  # the id of the running submission process
        self._process: subprocess.Popen[bytes] | None = None
        self._is_configured = False
        if self.forks:
            self._control, theirs = socket.socketpair()
            with theirs:
                fd = theirs.fileno()
                call = f"zygote.main({fd}, sys.argv[1])"
                self._process = _python(call, str(self.scratch.path), subprocess.DEVNULL, pass_fds=[fd])

    def configure(
        self, memory_mb: int, confined: bool, packages: list[str], secrets: list[Path], preloads: list[str]
    ) -> None:
        if not self.forks:
            if confined:
                raise Unconfinable("confinement needs Linux")
            return
        if self._is_configured:
            self._take_over()
            return
        policy = {"memory_mb": memory_mb, "confined": confined, "packages": packages, "preloads": preloads}
        policy.update(scratch=str(self.scratch.path), secrets=[str(path.resolve()) for path in secrets])
        reply = b""
        with contextlib.suppress(ConnectionError), self._control.makefile("rb") as replies:
            self._control.sendall(json.dumps(policy).encode() + b"\n")
            reply = replies.readline()
        if not reply:
            raise GraderFault("The process that runs student code did not start.")
        problem, self.scratch.tmp_user = json.loads(reply)
        if problem:
            raise Unconfinable(problem)
        self._is_configured = True

    def _take_over(self) -> None:
        """From another process, which may have left its files in the folder, and run on another core."""
        self.scratch.forget()
        if sys.platform == "linux" and self._process:
            with contextlib.suppress(ProcessLookupError):  # `start` tells
                os.sched_setaffinity(self._process.pid, os.sched_getaffinity(0))

    def start(self) -> Channel:
        if not self.forks:
            self._process = _python(
                "submission_process.main_without_fork(sys.argv[1])", str(self.scratch.path), subprocess.PIPE
            )
            assert self._process.stdin and self._process.stdout
            with self._process.stdin as stdin, self._process.stdout as stdout:
                return Channel(os.dup(stdout.fileno()), os.dup(stdin.fileno()))
        (their_reader, writer), (reader, their_writer) = os.pipe(), os.pipe()
        with contextlib.suppress(ConnectionError):  # `_receive` tells
            socket.send_fds(self._control, [b"s"], [their_reader, their_writer])
        os.close(their_reader)
        os.close(their_writer)
        self.group = self._receive(4)
        return Channel(reader, writer)

    def _receive(self, size: int) -> int:
        """A number from the zygote. Student code cannot end that process, so its end is never the student's doing."""
        with contextlib.suppress(ConnectionError):
            if reply := self._control.recv(size):
                return int.from_bytes(reply, "little", signed=True)
        raise GraderFault("The process that runs student code is gone. The machine may be short of memory.")

    def interrupt(self, gently: bool) -> None:
        """Have the worker write down where it is or, not gently, kill it. Safe from another thread."""
        with contextlib.suppress(OSError):
            if self.group:
                os.killpg(self.group, signal.SIGTERM if gently else signal.SIGKILL)
            elif self._process and not self.forks and not gently:
                self._process.kill()

    def stop(self) -> int:
        """End the submission process and all that it started. Returns its exit status."""
        if self.forks:
            try:
                self._control.sendall(b"e")
            except ConnectionError:  # the zygote is gone, and cannot end them
                self.interrupt(gently=False)
            self.group = 0
            return self._receive(2)
        assert self._process
        self._process.kill()
        return self._process.wait()

    def close(self) -> None:
        if self.forks:
            self.interrupt(gently=False)
            if self._is_configured:
                self._dismiss_zygote()
            self._control.close()
        if self._process:
            self._process.kill()
            self._process.wait()
        self.scratch.discard()

    def _dismiss_zygote(self) -> None:
        """Before it goes, it ends any submission process that a fork of ours has left running."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            self._control.settimeout(_LEAVING_SECONDS)
            while self._control.recv(64):
                pass


def use_one_blas_thread() -> None:
    """Call before numpy is imported. Matrices here are small, and a pool of threads makes forking slow and unsafe."""
    os.environ.update(ONE_BLAS_THREAD)


def start_early() -> "contextlib.closing[Launcher]":
    """A launcher whose zygote imports numpy on one core while the grader does its own imports on another."""
    use_one_blas_thread()
    # Imports make many objects and little garbage, and nothing needs collecting on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    return contextlib.closing(Launcher())


def _python(call: str, argument: str, pipe: int, **options: Any) -> "subprocess.Popen[bytes]":
    """A fresh interpreter that knows nothing of the grader's environment."""
    environment = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    tunables = ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC)
    environment.update(ONE_BLAS_THREAD, PYTHONHASHSEED="0", PYTHONUTF8="1", GLIBC_TUNABLES=tunables, PATH=os.defpath)
    home = str(Path(__file__).parents[3])
    path = [entry for entry in sys.path if os.path.isabs(entry) and entry != os.getcwd()]
    path = [entry for entry in path if entry != home or entry.endswith("-packages")]
    command = [sys.executable, "-S", "-c", _BOOT + call, argument, home, *path]
    return subprocess.Popen(
        command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True, **options
    )
