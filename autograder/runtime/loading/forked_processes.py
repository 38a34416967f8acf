"""Lets `multiprocessing` work where no program starts, no signal is sent, and nothing has a name outside the folder.

Processes are real forks, which inherit their locks, memory and connections instead of opening them by name.
"""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import itertools
import mmap
import multiprocessing
import os
import signal
import socket
import tempfile
from multiprocessing import connection, context, heap, managers, popen_fork, resource_tracker, shared_memory, util
from types import SimpleNamespace
from typing import Any

_CORES = 2  # so that a process for each core stays within the limit on processes, on any machine
_POLL_SECONDS = 0.02
_libc = ctypes.CDLL(None)
_RealSemLock: Any = _multiprocessing.SemLock
_start_manager = managers.BaseManager.start
_manager_numbers = itertools.count()
_doors: dict[str, tuple[socket.socket, socket.socket]] = {}  # the outside and the inside, by a manager's address


def install() -> None:
    files = SimpleNamespace(
        shm_open=lambda name, flags, mode: os.open(tempfile.gettempdir() + name, flags, mode),
        shm_unlink=lambda name: os.unlink(tempfile.gettempdir() + name),
    )
    for kind in (context.ForkProcess, context.SpawnProcess, context.ForkServerProcess):
        kind._Popen = _Fork  # type: ignore[method-assign]
    managers.BaseManager.start = _start_behind_a_door  # type: ignore[assignment]
    vars(managers)["listener_client"]["pickle"] = _Listener, _connect
    vars(_multiprocessing).update(SemLock=_SemLock)
    vars(heap).update(Arena=_Arena)
    vars(shared_memory).update(_posixshmem=files)
    # It is a program, which cleans up what is named. Here all of that goes with the folder.
    vars(resource_tracker).update(dict.fromkeys(("ensure_running", "register", "unregister"), lambda *_: None))
    vars(os).update(cpu_count=lambda: _CORES, process_cpu_count=lambda: _CORES)


class _Fork(popen_fork.Popen):
    """In place of a signal, it finds the signal's number in shared memory, and ends itself."""

    def _launch(self, process: Any) -> None:
        self._signal = mmap.mmap(-1, 1)
        bootstrap = process._bootstrap

        def watchful_bootstrap(**options: Any) -> Any:
            signal.signal(signal.SIGALRM, lambda *_: self._signal[0] and os._exit(1))
            signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)
            return bootstrap(**options)

        process._bootstrap = watchful_bootstrap
        super()._launch(process)  # type: ignore[misc]
        del process._bootstrap  # or a cycle would keep its pipes open

    def _send_signal(self, number: int) -> None:
        if self.poll() is None:
            self._signal[0] = number

    def poll(self, flag: int = os.WNOHANG) -> int | None:
        if super().poll(flag) and self._signal[0]:
            self.returncode = -self._signal[0]
        return self.returncode


class _SemLock(_RealSemLock):  # type: ignore[misc]
    """What every lock, queue and event is built on, around a semaphore that has no name."""

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        memory = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        if _libc.sem_init(ctypes.c_void_p(address), True, value) != 0:
            raise ValueError(f"a semaphore cannot start at {value}")
        lock = cls._rebuild(address, kind, maxvalue, None)
        lock.memory = memory
        return lock


class _Arena:
    """The memory behind `Value` and `Array`."""

    def __init__(self, size: int) -> None:
        self.size, self.buffer = size, mmap.mmap(-1, size)


def _start_behind_a_door(manager: Any, *args: Any, **kwargs: Any) -> None:
    """A manager cannot listen at an address, so each client hands it a connection through a pair of sockets."""
    manager._address = address = f"manager {os.getpid()}.{next(_manager_numbers)}"
    _, inside = _doors[address] = socket.socketpair()
    util.Finalize(manager, _doors.pop, [address])  # only in this process, and after the manager's own, which is newer
    with inside:  # closed here, so that a client of a manager that has ended gets an error rather than a wait
        _start_manager(manager, *args, **kwargs)


class _Listener:
    def __init__(self, address: str, backlog: int) -> None:
        self.address, self._door = address, _doors[address][1]

    def accept(self) -> Any:
        [handed_in] = socket.recv_fds(self._door, 1, 1)[1]
        return connection.Connection(handed_in)

    def close(self) -> None:
        self._door.close()


def _connect(address: str, authkey: bytes) -> Any:
    if address not in _doors:
        raise ConnectionRefusedError("the manager has ended")
    ours, theirs = multiprocessing.Pipe()
    with theirs:
        socket.send_fds(_doors[address][0], [b"\0"], [theirs.fileno()])
    connection.answer_challenge(ours, authkey)
    connection.deliver_challenge(ours, authkey)
    return ours
