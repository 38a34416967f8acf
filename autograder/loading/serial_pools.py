"""Runs a process pool's tasks in one thread. Real pools need shared memory and signals, which confinement denies."""

import copy
import threading
from typing import Any

LIBRARIES = ("multiprocessing", "concurrent")


def replace_process_pools() -> None:
    """Each task gets its own copy of the arguments, as it would in another process."""
    import concurrent.futures  # only now, since few submissions need them
    import multiprocessing.pool

    class Pool(multiprocessing.pool.ThreadPool):
        def __init__(self, processes: Any = 1, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any):
            super().__init__(1, initializer, initargs)

        def _setup_queues(self: Any) -> None:
            super()._setup_queues()  # type: ignore[misc]
            self._quick_put = lambda task: self._inqueue.put(copy.deepcopy(task))

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(self, max_workers: Any = 1, *_: Any, initializer: Any = None, initargs: Any = (), **__: Any):
            super().__init__(1, "", initializer, initargs)

        def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
            return super().submit(function, *copy.deepcopy(args), **copy.deepcopy(kwargs))

    for owner in (multiprocessing, multiprocessing.context.BaseContext):
        setattr(owner, "Pool", Pool)  # noqa: B010
    multiprocessing.context.BaseContext.Lock = staticmethod(threading.Lock)  # type: ignore[assignment]
    vars(concurrent.futures).update(ProcessPoolExecutor=Executor)
