"""Runs a process pool's tasks in one thread. A real pool may want more processes than confinement allows."""

import copy
import functools
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

LIBRARIES = ("multiprocessing", "concurrent", "torch.multiprocessing")
_FOR_A_TASK = 0  # in a deep copy's memo, where it is no object's id
# Read now, since a confined process cannot read this package, but run only on demand, since its imports are slow.
_FORKS = f"{__package__}.forked_processes"
_FORKS_CODE: Any = SourceFileLoader(_FORKS, str(Path(__file__).with_name("forked_processes.py"))).get_code(_FORKS)


def _sent(value: Any) -> Any:
    """A task gets its own copy of the arguments, as it would in another process."""
    return copy.deepcopy(value, {_FOR_A_TASK: True})


@functools.cache
def replace_process_pools() -> None:
    import concurrent.futures  # only now, since few submissions need them
    import multiprocessing.managers
    import multiprocessing.pool

    if sys.platform == "linux":  # elsewhere nothing is confined
        module = sys.modules[_FORKS] = ModuleType(_FORKS)
        exec(_FORKS_CODE, vars(module))
        module.install()

    threads: Any = multiprocessing.pool.ThreadPool

    class Pool(threads):  # type: ignore[misc]
        _handle_workers = threads.__base__._handle_workers  # its module looks this up on `Pool`, for thread pools too

        def __init__(self, processes: Any = 1, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any):
            threads.__base__.__init__(self, 1, initializer, initargs)

        def _setup_queues(self) -> None:
            super()._setup_queues()
            put = self._inqueue.put  # not through `self`, or its pipes would stay open until a collection
            self._quick_put = lambda task: put(_sent(task))

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(
            self, max_workers: Any = 1, mp_context: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
        ):
            super().__init__(1, "", initializer, initargs)

        def submit(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
            return super().submit(function, *_sent(args), **_sent(kwargs))

    context: Any = multiprocessing.context.BaseContext
    context.Pool = Pool
    proxy: Any = multiprocessing.managers.BaseProxy
    copy_contents = proxy.__deepcopy__  # but what a manager holds is shared with a task
    proxy.__deepcopy__ = lambda self, memo: self if _FOR_A_TASK in memo else copy_contents(self, memo)
    for module in (multiprocessing, multiprocessing.pool):
        vars(module).update(Pool=Pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=Executor)
