"""Runs one case after another against one host, within the submission's time."""

import gc
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.runtime.checks.execution import Call, Execution, Transport
from autograder.runtime.checks.failure import StudentError
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.grading.dependencies import Dependencies
from autograder.runtime.grading.host import Host
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.config import Limits
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.text import points, printable
from autograder.runtime.worker.client import Stopped

# After a definition has timed out, each call that reaches it gets this share of the limit, by its count of time-outs.
_PATIENCE = (0.1, 0.05, 0.01)
_LARGE_REPLY = 2**18  # bytes

RunCase = Callable[[Check, str, Transport], tuple[Outcome, Execution]]


@dataclass(eq=False)
class Run:
    """One case of a check, run on the student's own code."""

    check: Check
    case: str
    outcome: Outcome
    execution: Execution
    answers: list[bytes] = field(default_factory=list)  # the replies for the check's `stated_answers`, in order
    # Its worker held solution code and may have seen hidden inputs, so none of its text or values may be shown.
    rerun: Outcome | None = None
    carried: list[str] = field(default_factory=list)  # the earlier questions that were corrected in the rerun
    waits_for: list[str] = field(default_factory=list)  # failed earlier questions that it reaches, if it had no rerun
    guessed_again: bool = False  # its rerun did better, but not thanks to the correction, and does not count

    @property
    def credit(self) -> float:
        return max(self.outcome.credit, self.rerun.credit) if self.rerun else self.outcome.credit


class Hang(NamedTuple):
    """A call that timed out."""

    question: str
    name: str


class CaseRunner:
    """Remembers which calls hung in `host`, so that one endless loop does not use up the submission's time."""

    def __init__(
        self,
        host: Host,
        run_case: RunCase,
        dependencies: Dependencies,
        limits: Limits,
        is_out_of_time: Callable[[], bool],
    ) -> None:
        self._host, self._run_case, self._dependencies = host, run_case, dependencies
        self._limits, self._is_out_of_time = limits, is_out_of_time
        self._hangs: Counter[Hang] = Counter()

    def run(self, check: Check, case: str) -> Run:
        if self._is_out_of_time():
            message = f"Not run: the submission used up its {points(self._limits.submission_seconds)} s."
            return Run(check, case, Outcome(Status.TIMEOUT, 0, message), Execution(0, []))
        answers: list[bytes] = []

        def transport(request: Frame, answer: Answer, name: str) -> Frame:
            reply = self._exchange(check, request, answer, name)
            if name in check.stated_answers:
                answers.append(bytes(reply))
            return reply

        try:
            outcome, execution = self._run_case(check, case, transport)
        finally:
            self._host.end_check()
        self._explain_undefined_name(outcome)
        if execution.largest_reply > _LARGE_REPLY and not outcome.passed:
            _forget_values(outcome, execution)
        return Run(check, case, outcome, execution, answers)

    def _exchange(self, check: Check, request: Frame, answer: Answer, name: str) -> Frame:
        hang = self._likeliest_hang(check, name) if self._hangs else None
        patience = None
        if hang:
            repeats = min(self._hangs[hang], len(_PATIENCE))
            patience = self._limits.check_seconds * _PATIENCE[repeats - 1]
        try:
            return self._host.exchange(request, answer, patience)
        except Stopped as stop:
            if stop.status is Status.TIMEOUT:
                self._hangs[hang or Hang(check.question, name)] += 1
            raise

    def _likeliest_hang(self, check: Check, name: str) -> Hang | None:
        """The most frequent earlier hang that a call to `name` may run into again."""
        # Cutting a call short is fair only if the hang is this question's own, or one that a rerun will correct.
        earlier = self._dependencies.before(check.question)
        questions = [check.question, *self._dependencies.reached_by(check.uses, earlier)]
        reached = self._dependencies.reach(name)
        hangs = [hang for hang in self._hangs if hang.name in reached and hang.question in questions]
        return max(hangs, key=self._hangs.__getitem__, default=None)

    def _explain_undefined_name(self, outcome: Outcome) -> None:
        if isinstance(outcome.error, StudentError):
            why = self._host.loaded.unbound.get(outcome.error.raised.undefined)
            if why:
                outcome.hint = printable(why, 600)
                outcome.status = Status.RAISED  # it was written, and an earlier question's error may be the cause


def _forget_values(outcome: Outcome, execution: Execution) -> None:
    """Or huge wrong answers would pile up in the grader."""
    outcome.error, execution.last_call, execution.unspoiled = None, Call(), {}
    gc.collect()
