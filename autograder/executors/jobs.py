"""What all executors share: the shape of a job, how one fails, and the progress bar."""

import contextlib
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import click

from autograder.runtime.errors import GraderFault, UsageError
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.our_faults import TryAlone
from autograder.runtime.grading.sandbox import Sandbox, Try

Job = TypeVar("Job")
Done = TypeVar("Done")
Task = Callable[[Grader, Sandbox], Done]  # holds all of its input, and can be pickled
Finished = Generator[tuple[int, Any], None, None]  # the jobs' numbers and results, as they come in


class JobFailed(Exception):
    """A fault of ours, or of the machine, while one job ran."""


class Crowded(JobFailed):
    """The job may have failed only because others ran beside it."""


class Executor(Protocol):
    def run(
        self, task_for: Callable[[Job], Task[Done]], jobs: Sequence[Job], title: str
    ) -> Iterator[tuple[Job, Done | JobFailed]]:
        """Each job with what its task returned, as they finish, and a progress bar meanwhile.

        `task_for` may read this machine's disk. It is called when the job's turn comes, and again for a second try.
        """


def as_failure(error: Exception) -> JobFailed:
    kind = Crowded if isinstance(error, (TryAlone, MemoryError)) else JobFailed
    return kind(str(error) if isinstance(error, (GraderFault, UsageError, OSError)) else repr(error))


def process_died() -> Crowded:
    return Crowded("The grading process died. The machine may be short of memory.")


def with_second_tries(try_all: Callable[[Sequence[int], Try], Finished], numbers: Sequence[int]) -> Finished:
    """Jobs that suffered from company run again at the end, when `try_all` must run each one alone."""
    crowded = []
    with contextlib.closing(try_all(numbers, Try.FIRST)) as finished:
        for number, done in finished:
            if isinstance(done, Crowded):
                crowded.append(number)
            else:
                yield number, done
    yield from try_all(crowded, Try.SECOND)


def with_progress(finished: Finished, jobs: Sequence[Job], title: str) -> Iterator[tuple[Job, Any]]:
    if not jobs:
        return
    with (
        contextlib.closing(finished),
        click.progressbar(finished, len(jobs), title, show_pos=True, file=sys.stderr) as bar,
    ):
        for number, done in bar:
            yield jobs[number], done


def clear_progress() -> None:
    """Make room for a line of text. The bar's next step draws it again."""
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", nl=False, err=True)
