"""A real Dask scheduler and workers, started by Dask's own commands and reachable from this machine alone."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

_PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LoopbackCluster:
    """`settings` are environment variables for all of it. Logs and the workers' files go into `folder`."""

    def __init__(self, folder: Path, settings: Mapping[str, str] | None = None, protocol: str = "tcp") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.settings = folder, dict(settings or {})
        self._processes: list[subprocess.Popen[bytes]] = []
        file = folder / "scheduler.json"
        self.scheduler = self._start(["scheduler", "--port", "0", "--protocol", protocol, "--scheduler-file", file])
        self.address = ""
        while not self.address:
            if self.scheduler.poll() is not None:
                raise RuntimeError(f"The scheduler did not start. See {folder / 'log'}.")
            time.sleep(0.05)
            with contextlib.suppress(OSError, ValueError):
                self.address = json.loads(file.read_text())["address"]

    def add_worker(self, *options: str, within: Sequence[object] = (), **settings: object) -> subprocess.Popen[bytes]:
        """`within` is a command to start it through."""
        arguments = ["worker", self.address, "--local-directory", self.folder / "workers", *options]
        return self._start(arguments, within, settings)

    def wait_for_workers(self) -> None:
        """Until all that were added have joined."""
        while (self.folder / "log").read_text().count("Register worker addr") < len(self._processes) - 1:
            time.sleep(0.05)

    def kill(self, process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def kill_workers(self) -> None:
        for process in self._processes[1:]:
            self.kill(process)

    def __enter__(self) -> "LoopbackCluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill_workers()
        self.kill(self.scheduler)

    def _start(
        self, arguments: list[object], within: Sequence[object] = (), settings: Mapping[str, object] | None = None
    ) -> subprocess.Popen[bytes]:
        command = [str(part) for part in (*within, sys.executable, "-m", "dask", *arguments, *_PRIVATE)]
        environment = os.environ | self.settings | {name: str(value) for name, value in (settings or {}).items()}
        with (self.folder / "log").open("ab") as log:
            options = {"cwd": self.folder, "env": environment, "stdout": log, "stderr": log}
            self._processes.append(subprocess.Popen(command, start_new_session=True, **options))
        return self._processes[-1]
