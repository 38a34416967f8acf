"""Hands out jobs to the fit workers, one for each thread, and again if a worker is lost.

The command chooses each job's worker itself, because Dask knows neither which are fit nor when a job must be alone.
"""

import contextlib
import math
import pickle
import queue
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autograder.executors.cluster.members import LOOK_SECONDS, Member, Members
from autograder.executors.cluster.scheduler import Call, Scheduler, connected
from autograder.executors.jobs import (
    Crowded,
    Done,
    Finished,
    Job,
    JobFailed,
    Task,
    as_failure,
    clear_progress,
    process_died,
    with_progress,
    with_second_tries,
)
from autograder.runtime.errors import UsageError
from autograder.runtime.grading.sandbox import Try
from autograder.runtime.model.bundle import Bundle

_MOST_BYTES_OUT = 2**30  # of the jobs under way, all of which the scheduler holds
_MOST_LOSSES = 3  # of workers under one job, after which it may be the job that kills them


@dataclass(frozen=True)
class Cluster:
    """An `Executor`."""

    scheduler: Scheduler
    members: Members
    most_at_once: float

    def run(
        self, task_for: Callable[[Job], Task[Done]], jobs: Sequence[Job], title: str
    ) -> Iterator[tuple[Job, Done | JobFailed]]:
        def try_all(numbers: Sequence[int], which: Try) -> Finished:
            return _Round(self, lambda number: task_for(jobs[number]), numbers, which).finish()

        return with_progress(with_second_tries(try_all, range(len(jobs))), jobs, title)


@contextlib.contextmanager
def open_cluster(
    address: str, bundle: Bundle, secrets: list[Path], most_at_once: int | None, say: Callable[[str], None]
) -> Iterator[Cluster]:
    """Once its first worker has proved fit. Others join in as they do."""

    def interject(line: str) -> None:
        clear_progress()
        say(line)

    with connected(address) as scheduler:
        say(f"Connected to {address}. Each worker grades the reference before any submission.")
        members = Members(scheduler, bundle, secrets, interject)
        members.wait_for_one()
        yield Cluster(scheduler, members, most_at_once or math.inf)
        with contextlib.suppress(UsageError):  # the work is done, even if the scheduler is gone by now
            members.close()


class _Sent(NamedTuple):
    member: Member
    call: Call
    size: int


class _Round:
    """One try at each of some jobs. For a second try, a machine runs only one at a time."""

    def __init__(
        self, cluster: Cluster, task_for: Callable[[int], Task[Any]], numbers: Sequence[int], which: Try
    ) -> None:
        self._cluster, self._members, self._task_for, self._try = cluster, cluster.members, task_for, which
        self._waiting = deque(numbers)
        self._sent: dict[int, _Sent] = {}
        self._answered: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._losses: Counter[int] = Counter()
        self._failed_on: dict[int, Member] = {}

    def finish(self) -> Finished:
        while self._waiting or self._sent:
            self._members.refresh()
            yield from self._take_back_lost()
            yield from self._hand_out()
            if self._waiting or self._sent:
                yield from self._collect()

    def _hand_out(self) -> Finished:
        fit = self._members.fit
        running = Counter(sent.member for sent in self._sent.values())
        for member in sorted(fit, key=lambda member: running[member]):
            while self._waiting and running[member] < member.threads and self._may_start_on(member):
                number = next((n for n in self._waiting if len(fit) == 1 or self._failed_on.get(n) is not member), None)
                if number is None:
                    break
                self._waiting.remove(number)
                try:
                    job = pickle.dumps((self._task_for(number), self._try))
                except Exception as error:
                    yield number, as_failure(error)
                else:
                    self._send(number, job, member)
                    running[member] += 1

    def _may_start_on(self, member: Member) -> bool:
        under_way = self._sent.values()
        if self._try is Try.SECOND and any(sent.member.host == member.host for sent in under_way):
            return False
        return len(under_way) < self._cluster.most_at_once and sum(sent.size for sent in under_way) < _MOST_BYTES_OUT

    def _send(self, number: int, job: bytes, member: Member) -> None:
        call = self._cluster.scheduler.call(member.address, "run_job", member.station, job)
        self._sent[number] = _Sent(member, call, len(job))
        call.answer.add_done_callback(lambda _: self._answered.put(number))

    def _collect(self) -> Finished:
        """The next answer, if one comes before it is time to look at the workers again."""
        try:
            number = self._answered.get(timeout=LOOK_SECONDS / 2)
        except queue.Empty:
            return
        if number not in self._sent or not self._sent[number].call.answer.done():  # it was taken back
            return
        member, call, _ = self._sent[number]
        if call.answer.cancelled() or call.answer.exception():  # its station is gone
            self._members.dismiss(member)
            return
        del self._sent[number]
        answer = call.answer.result()
        done = process_died() if answer is None else pickle.loads(answer)
        if isinstance(done, JobFailed) and not isinstance(done, Crowded) and number not in self._failed_on:
            # The fault may be that worker's own, such as a full disk, with which it would fail job after job.
            self._failed_on[number] = member
            self._waiting.append(number)
        else:
            yield number, done

    def _take_back_lost(self) -> Finished:
        for number in [number for number, sent in self._sent.items() if not sent.member.is_fit]:
            self._sent.pop(number).call.abandon()
            self._losses[number] += 1
            if self._losses[number] < _MOST_LOSSES:
                self._waiting.appendleft(number)
            else:
                yield number, Crowded("Each worker that graded it died. The machines may be short of memory.")
