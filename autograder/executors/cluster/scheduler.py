"""The command's connection to Dask. Only bytes and plain data cross, so a scheduler need not have this package."""

import asyncio
import concurrent.futures
import contextlib
import logging
import pkgutil
import uuid
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import dask
from dask.task_spec import Task
from dask.utils import apply
from distributed import Client
from distributed.versions import VersionMismatchWarning

from autograder.runtime.errors import UsageError

_STATION = "autograder.executors.cluster.station"
_CONNECT_SECONDS = 10


class Call(NamedTuple):
    """A task on one worker. Dask keeps it for as long as this is held."""

    future: Any
    answer: "concurrent.futures.Future[Any]"  # never done, if the worker dies

    def abandon(self) -> None:
        self.answer.cancel()
        self.future.release()


class Scheduler:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self.address = client, address
        self._shared: list[Any] = []

    def workers(self) -> dict[str, int]:
        """The number of threads, by address."""
        with contextlib.suppress(OSError, asyncio.TimeoutError):
            if self._is_connected:
                return dict(self._client.nthreads(callback_timeout=6 * _CONNECT_SECONDS))
        raise self._lost()

    def share(self, data: bytes) -> Any:
        """Upload once what many calls take. Unlike scattered data, it outlasts the workers that hold it."""
        self._shared.append(self._submit(bytes, data, name="bundle"))
        return self._shared[-1]

    def call(self, worker: str, function: str, *arguments: Any) -> Call:
        """A function of station.py, looked up on the worker, where a missing package then fails only this call."""
        lookup = Task(None, pkgutil.resolve_name, f"{_STATION}:{function}")
        future = self._submit(apply, lookup, list(arguments), name=function, workers=[worker])
        # On Dask's own thread, so that one slow or dead worker does not hold up the others' results.
        return Call(future, asyncio.run_coroutine_threadsafe(_result_of(future), self._client.loop.asyncio_loop))

    def _submit(self, *call: Any, name: str, **options: Any) -> Any:
        try:
            return self._client.submit(*call, key=f"autograder-{name}-{uuid.uuid4().hex}", **options)
        except Exception:  # Dask's errors for a closed client have no common class
            if self._is_connected:
                raise
            raise self._lost() from None

    @property
    def _is_connected(self) -> bool:
        # Dask reconnects by itself, but to a scheduler that has then forgotten our tasks.
        return self._client.status == "running" and not any(future.cancelled() for future in self._shared)

    def _lost(self) -> UsageError:
        return UsageError(
            f"The Dask scheduler at {self.address} is gone. Start it, and run this again: what was graded is kept."
        )


async def _result_of(future: Any) -> Any:
    return await future


@contextlib.contextmanager
def connected(address: str) -> Iterator[Scheduler]:
    """TLS is as Dask's own configuration has it."""
    if not address.strip():  # Dask might start a cluster of its own
        raise UsageError("--cluster is empty. Give the scheduler's address, such as tcp://127.0.0.1:8786.")
    for name in ("distributed", "distributed.client"):  # they log tracebacks, for mishaps that we report in words
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # Workers report the versions that matter to a score. Dask's own table is of use only if it lists Dask.
    warnings.filterwarnings("ignore", r"(?s)(?!.*\| (dask|distributed) )", VersionMismatchWarning)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise UsageError(
            f"No Dask scheduler answers at {address} ({cause}): check the address, that it runs, and any TLS settings."
        ) from None
    # A submission is meant to travel in its task, however large.
    with contextlib.closing(client), dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        yield Scheduler(client, address)
