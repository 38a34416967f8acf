"""What runs inside a Dask worker. It only passes bytes between Dask's threads and the keeper's processes."""

import contextlib
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

from distributed import get_worker

from autograder.runtime.worker.launcher import ONE_BLAS_THREAD

_WATCH_SECONDS = 0.5
_SECONDS_TO_TIDY = 10
_stations: dict[str, "_Station"] = {}  # the fit ones, by the key of the task that opened each


def open_station(wanted: dict[str, str], secrets: list[str], packed_bundle: bytes) -> str:
    """Returns why this worker must not grade, if so. The station lasts while a client holds this task's future."""
    if sys.platform != "linux":
        return "It cannot confine student code: confinement needs Linux."
    worker = get_worker()
    key = str(worker.get_current_task())
    tls_key = worker.security.tls_worker_key or worker.security.tls_worker_cert  # a file's name, or its content
    if tls_key and os.path.isfile(tls_key):
        secrets = [*secrets, os.path.abspath(tls_key)]
    station = _Station(worker.local_directory)
    threading.Thread(target=_close_when_unwanted, args=(station, key, worker), daemon=True).start()
    if reason := station.prepare(wanted, secrets, packed_bundle):
        station.close()
    else:
        _stations[key] = station
    return reason


def run_job(key: str, job: bytes) -> bytes | None:
    """The pickled result, or None if its slot died. Raises if the station is gone, as after a restart."""
    return _stations[key].run(job)


def close_station(key: str) -> None:
    if station := _stations.get(key):
        station.close()


def _close_when_unwanted(station: "_Station", key: str, worker: Any) -> None:
    """Dask forgets the tasks of a client that is gone, so even a killed command leaves no solutions behind."""
    while station.is_alive and (task := worker.state.tasks.get(key)) and task.state not in ("cancelled", "released"):
        time.sleep(_WATCH_SECONDS)
    station.close()
    _stations.pop(key, None)


class _Station:
    def __init__(self, home: str) -> None:
        # Private to this user, and in the folder that Dask itself clears up after a worker that was killed.
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="autograder-", dir=home))
        self._idle_slots: list[Connection] = []
        self._lock = threading.Lock()
        self._control, theirs = multiprocessing.Pipe()
        with theirs:
            # Not through multiprocessing, which refuses the daemonic process that a nanny starts.
            self._keeper = subprocess.Popen(
                [sys.executable, "-m", "autograder.executors.cluster.keeper", str(theirs.fileno()), self._folder],
                cwd="/",  # Dask may remove any folder of its own first
                env=os.environ | ONE_BLAS_THREAD,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives a kill of the worker's group, and tidies up
            )

    @property
    def is_alive(self) -> bool:
        return self._keeper.poll() is None

    def prepare(self, wanted: dict[str, str], secrets: list[str], packed_bundle: bytes) -> str:
        try:
            self._control.send((wanted, secrets, packed_bundle))
            return str(self._control.recv())
        except (EOFError, OSError):
            return "The process that grades the reference died. The worker's log may say why."

    def run(self, job: bytes) -> bytes | None:
        slot = self._free_slot()
        try:
            slot.send_bytes(job)
            result, is_sound = slot.recv()
        except (EOFError, OSError):
            time.sleep(_WATCH_SECONDS)  # a job that the cluster ends loses its processes one by one
            if not self.is_alive:
                raise
            result, is_sound = None, False
        if is_sound:
            self._idle_slots.append(slot)
        else:
            slot.close()
        return result  # type: ignore[no-any-return]

    def _free_slot(self) -> Connection:
        with self._lock:
            if self._idle_slots:
                return self._idle_slots.pop()
            ours, theirs = multiprocessing.Pipe()
            with theirs, socket.fromfd(self._control.fileno(), socket.AF_UNIX, socket.SOCK_STREAM) as requests:
                socket.send_fds(requests, [b"s"], [theirs.fileno()])
            return ours

    def close(self) -> None:
        with self._lock:
            self._keeper.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._keeper.wait(_SECONDS_TO_TIDY)
            self._keeper.kill()
            self._idle_slots.clear()
            shutil.rmtree(self._folder, ignore_errors=True)  # if the keeper was killed, and could not
