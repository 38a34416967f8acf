"""Runs a process pool's tasks in one thread. Real pools need shared memory and signals, which confinement denies."""

import copy
import threading
from typing import Any

LIBRARIES = ("multiprocessing", "concurrent")


def replace_process_pools() -> None:
    """Each task gets its own copy of the arguments, as it would in another process."""
    import concurrent.futures  # only now, since few submissions need them
    import multiprocessing.pool

    threads: Any = multiprocessing.pool.ThreadPool

    class Pool(threads):  # type: ignore[misc]
        _handle_workers = threads.__base__._handle_workers  # its module looks this up on `Pool`, for thread pools too

        def __init__(self, processes: Any = 1, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any):
            threads.__base__.__init__(self, 1, initializer, initargs)

        def _setup_queues(self) -> None:
            super()._setup_queues()
            put = self._inqueue.put  # not through `self`, or its pipes would stay open until a collection
            self._quick_put = lambda task: put(copy.deepcopy(task))

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(
            self, max_workers: Any = 1, mp_context: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
        ):
            super().__init__(1, "", initializer, initargs)

        def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
            return super().submit(function, *copy.deepcopy(args), **copy.deepcopy(kwargs))

    context: Any = multiprocessing.context.BaseContext
    context.Pool, context.Lock = Pool, staticmethod(threading.Lock)
    for module in (multiprocessing, multiprocessing.pool):
        vars(module).update(Pool=Pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=Executor)
