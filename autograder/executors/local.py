"""Spreads grading over the cores. The checks are collected once, and each fork keeps a sandbox of its own.

The standard library's pools lose every job under way when one process dies, and outlive a killed parent.
"""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any

from autograder.executors.jobs import (
    Done,
    Finished,
    Job,
    JobFailed,
    Task,
    as_failure,
    process_died,
    with_progress,
    with_second_tries,
)
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox, Try
from autograder.runtime.worker.launcher import Launcher

Work = Callable[[int, Sandbox], Any]  # from a job's number to its result


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Pool:
    """`new_sandbox` takes a `launcher`. One fork at a time is given ours, whose libraries are imported already."""

    new_sandbox: Callable[..., Sandbox]
    processes: int
    launcher: Launcher | None = None

    def run(
        self, work: Callable[[Job, Sandbox], Done], jobs: Sequence[Job], title: str
    ) -> Iterator[tuple[Job, Done | JobFailed]]:
        """Each job with what `work` made of it, as they finish, and a progress bar meanwhile."""

        def attempt(number: int, sandbox: Sandbox) -> Done | JobFailed:
            try:
                return work(jobs[number], sandbox)
            except Exception as error:
                return as_failure(error)

        return with_progress(self._finish(attempt, range(len(jobs))), jobs, title)

    def _finish(self, work: Work, numbers: Sequence[int]) -> Finished:
        def try_all(some: Sequence[int], which: Try) -> Finished:
            return _in_forks(work, some, self, which)

        return with_second_tries(try_all, numbers) if hasattr(os, "fork") else _in_turn(work, numbers, self.new_sandbox)

    def sandbox(self, slot: int, which: Try) -> Sandbox:
        sandbox = self.new_sandbox(launcher=None if slot else self.launcher)
        sandbox.makes_try = which
        return sandbox

    def discard(self, slot: int) -> None:
        """After a failure, which may have left the slot's sandbox in any state."""
        if not slot and self.launcher:
            self.launcher.close()
            self.launcher = None


@dataclass(frozen=True)
class ThisMachine:
    """The `Executor` that needs no cluster. Each fork reads its own jobs' input."""

    grader: Grader
    pool: Pool

    def run(
        self, task_for: Callable[[Job], Task[Done]], jobs: Sequence[Job], title: str
    ) -> Iterator[tuple[Job, Done | JobFailed]]:
        return self.pool.run(lambda job, sandbox: task_for(job)(self.grader, sandbox), jobs, title)


def run_jobs(
    work: Callable[[Job, Sandbox], Done],
    jobs: Sequence[Job],
    new_sandbox: Callable[..., Sandbox],
    processes: int,
    title: str,
) -> list[Done | JobFailed]:
    """What `work` makes of each job, in their order."""
    numbers = range(len(jobs))
    done = dict(Pool(new_sandbox, processes).run(lambda number, sandbox: work(jobs[number], sandbox), numbers, title))
    return [done[number] for number in numbers]


def _in_turn(work: Work, numbers: Sequence[int], new_sandbox: Callable[[], Sandbox]) -> Finished:
    with new_sandbox() as sandbox:
        yield from ((number, work(number, sandbox)) for number in numbers)


def _in_forks(work: Work, numbers: Sequence[int], pool: Pool, which: Try) -> Finished:
    waiting, processes = list(reversed(numbers)), pool.processes if which is Try.FIRST else 1
    busy: dict[Any, tuple[Any, int, int]] = {}  # by pipe: the fork, its slot and its job
    # A fork and its worker only ever wait for each other, which is quickest on one core. With cores to spare, the
    # scheduler should stay free to find an idle one.
    pinned = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" and processes == cores() else []
    gc.freeze()  # a collection in a fork would copy every page

    def start(slot: int) -> None:
        ours, theirs = multiprocessing.Pipe()
        arguments = (theirs, [ours, *busy], work, partial(pool.sandbox, slot, which), pinned[slot] if pinned else None)
        (fork := multiprocessing.get_context("fork").Process(target=_serve, args=arguments)).start()
        theirs.close()
        assign(ours, fork, slot)

    def assign(pipe: Connection, fork: Any, slot: int) -> None:
        busy[pipe] = fork, slot, waiting[-1]
        with contextlib.suppress(OSError):  # its death shows when its result is read
            pipe.send(waiting.pop())

    try:
        for slot in range(min(processes, len(numbers))):
            start(slot)
        while busy:
            pipe: Any = wait(list(busy))[0]
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                result = process_died()
            fork, slot, number = busy.pop(pipe)
            if waiting and not isinstance(result, JobFailed):
                assign(pipe, fork, slot)
            else:
                pipe.close()
                fork.join()
                if isinstance(result, JobFailed):
                    pool.discard(slot)
                if waiting:
                    start(slot)
            yield number, result
    finally:
        for fork, _, _ in busy.values():
            fork.terminate()
            fork.join()


def _serve(
    pipe: Connection, inherited: list[Any], work: Work, new_sandbox: Callable[[], Sandbox], core: int | None
) -> None:
    if core is not None:
        os.sched_setaffinity(0, {core})
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in inherited:
        other.close()  # so that the parent's death reads as the end of the pipe
    with contextlib.suppress(EOFError, OSError):
        try:
            sandbox = new_sandbox()
        except Exception as error:
            pipe.recv()
            pipe.send(as_failure(error))
            return
        with sandbox:
            while True:
                pipe.send(work(pipe.recv(), sandbox))
