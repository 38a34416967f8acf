"""The zygote: forks a confined process for each submission, and ends it with all that it started."""

import contextlib
import gc
import os
import socket
import sys
from pathlib import Path
from typing import Any

import msgspec

from autograder.runtime.protocol.channel import Channel
from autograder.runtime.protocol.messages import Policy
from autograder.runtime.worker.forks import adopt_orphans, end_group, fork
from autograder.runtime.worker.preload import preload
from autograder.runtime.worker.resources import limit_files, limit_memory
from autograder.runtime.worker.scratch import STACK_FILE, remove
from autograder.runtime.worker.submission_process import prepare, serve_submission


def main(control_fd: int, scratch: str) -> None:
    """Start a submission process for each pair of pipes received, and end it when told to or the grader is gone."""
    control = socket.socket(fileno=control_fd)
    prepare(scratch)
    adopt_orphans()  # so that `end_group` can wait for grandchildren
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # if the machine runs out of memory, a worker dies and not the grader
            Path("/proc/self/oom_score_adj").write_text("1000")
    try:
        with contextlib.suppress(ConnectionError, msgspec.DecodeError):
            policy = msgspec.json.decode(control.makefile("rb").readline(), type=Policy)
            preload(policy.preloads, policy.packages)
            confinement, problem = _confinement(policy) if policy.confined else (None, "")
            tmp_user = confinement.user if confinement and confinement.shares_tmp else None
            control.sendall(msgspec.json.encode([problem, tmp_user]) + b"\n")
            limit_files()
            limit_memory(policy.memory_mb, has_libraries=bool(policy.preloads))
            gc.freeze()  # a collection would touch, and so copy, every page of a fork
            while fds := socket.recv_fds(control, 1, 2)[1]:
                control.sendall(_supervise(control, fds, policy, confinement).to_bytes(2, "little", signed=True))
    finally:
        remove(Path(scratch).parent)
    os._exit(0)  # without the time that it takes to unload the libraries


def _supervise(control: socket.socket, fds: list[int], policy: Policy, confinement: Any) -> int:
    """Run one submission process, and return its exit status."""
    stack_file = os.path.join(os.path.dirname(policy.scratch), STACK_FILE)

    def run_submission() -> None:
        control.close()
        os.setsid()  # seccomp keeps every descendant in this group, so one signal ends them all
        channel, stack = Channel(*fds), os.open(stack_file, os.O_WRONLY | os.O_TRUNC)
        adopt_orphans()
        if confinement:
            confinement.enter()
            confinement.watch()
        serve_submission(channel, policy.scratch, stack)

    pid = fork(run_submission)
    try:
        for fd in fds:
            os.close(fd)
        control.sendall(pid.to_bytes(4, "little"))
        control.recv(1)
    finally:
        status = end_group(pid)
    return status


def _confinement(policy: Policy) -> tuple[Any, str]:
    """The confinement, or what stops it from holding here."""
    if sys.platform != "linux":
        return None, "confinement needs Linux"
    try:
        from autograder.runtime.confinement.confine import Confinement

        confinement = Confinement(policy)
    except (ImportError, OSError, RuntimeError) as error:
        return None, str(error)
    reader, writer = os.pipe()

    def probe() -> None:
        try:
            confinement.enter()
            confinement.probe()
        except Exception as error:
            os.write(writer, str(error).encode())

    status = os.waitpid(fork(probe), 0)[1]
    os.close(writer)
    with open(reader) as report:
        return confinement, report.read() or ("the probe crashed" if status else "")
