"""Runs one submission's checks, and carries its errors forward so that each costs points once."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from autograder.runtime.checks.execution import Call, Execution, Transport
from autograder.runtime.checks.failure import StudentError
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.grading.host import Host
from autograder.runtime.loading.mentions import reach
from autograder.runtime.model.bundle import VISIBILITIES, Bundle, Check
from autograder.runtime.model.source import Swap
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.messages import Loaded
from autograder.runtime.text import points, printable
from autograder.runtime.worker.client import Stopped

# After a definition has timed out, each call that reaches it gets this share of the limit, by its count of time-outs.
_PATIENCE = (0.1, 0.05, 0.01)
_LARGE_REPLY = 2**18  # bytes

Timeouts = Counter[tuple[str, str]]  # by question and the name that was called


@dataclass(eq=False)
class Run:
    """One case of a check."""

    check: Check
    case: str
    outcome: Outcome  # of the student's own code
    execution: Execution
    credit: float  # the better of that and a rerun
    carried: list[str] = field(default_factory=list)  # the questions corrected in the rerun
    waits_for: list[str] = field(default_factory=list)


class CheckRunner:
    def __init__(
        self,
        bundle: Bundle,
        run_case: Callable[[Check, str, Transport], tuple[Outcome, Execution]],
        new_host: Callable[[Iterable[Swap]], Host],
        deadline: float,
    ) -> None:
        self.runs: list[Run] = []
        self.loaded = Loaded()
        self._bundle, self._run_case, self._new_host, self._deadline = bundle, run_case, new_host, deadline
        self._timeouts: Timeouts = Counter()
        self._reach: dict[str, set[str]] = {}
        self._defines = {
            name: {definition.rpartition(".")[2] for definition in question.defines}
            for name, question in bundle.config.questions.items()
        }

    def run(self, checks: list[Check]) -> None:
        """Raises `Stopped` if the submission cannot be loaded at all."""
        host = self._new_host(())
        try:
            host.load()
            self.loaded = host.loaded
            # Whatever a student sees early is settled before any check that they see later has run.
            for visibility in VISIBILITIES:
                runs = [
                    Run(check, case, outcome, execution, outcome.credit)
                    for check in checks
                    if check.visibility == visibility
                    for case in check.cases
                    for outcome, execution in [self._run(check, case, host, self._timeouts)]
                ]
                self.runs += runs
                self._carry_forward(runs, host)
        finally:
            host.close()

    def _run(self, check: Check, case: str, host: Host, timeouts: Timeouts) -> tuple[Outcome, Execution]:
        limits = self._bundle.config.limits
        if time.monotonic() > self._deadline:
            message = f"Not run: the submission used up its {points(limits.submission_seconds)} s."
            return Outcome(Status.TIMEOUT, 0, message), Execution(0, [])

        def transport(request: Frame, answer: Answer, name: str) -> Frame:
            hung = self._earlier_hang(check, name, timeouts) if timeouts else None
            patience = hung and limits.check_seconds * _PATIENCE[min(timeouts[hung], len(_PATIENCE)) - 1]
            try:
                return host.exchange(request, answer, patience)
            except Stopped as stop:
                if stop.status is Status.TIMEOUT:
                    timeouts[hung or (check.question, name)] += 1
                raise

        try:
            outcome, execution = self._run_case(check, case, transport)
        finally:
            host.end_check()
        if isinstance(outcome.error, StudentError) and (why := host.loaded.unbound.get(outcome.error.raised.undefined)):
            outcome.hint = printable(f"Its definition failed. {why}", 600)
        if execution.largest_reply > _LARGE_REPLY and not outcome.passed:  # or huge answers would pile up in the grader
            outcome.error, execution.last_call, execution.unspoiled = None, Call(), {}
            gc.collect()
        return outcome, execution

    def _earlier_hang(self, check: Check, name: str, timeouts: Timeouts) -> tuple[str, str] | None:
        """The most frequent of those that a call to `name` may run into again."""
        hung = [key for key in timeouts if key[1] in self.reach(name) and self._builds_on(check, key[0])]
        return max(hung, key=timeouts.__getitem__, default=None)

    def _builds_on(self, check: Check, question: str) -> bool:
        """Whether a hang there can fairly shorten this check: it is the check's own, or one that a rerun corrects."""
        order = list(self._defines)
        is_used = any(self._defines[question] & self.reach(name) for name in check.uses)
        return question == check.question or (is_used and order.index(question) < order.index(check.question))

    def _carry_forward(self, runs: list[Run], own_host: Host) -> None:
        failed: list[str] = []
        for question in self._bundle.config.questions:
            mine = [run for run in runs if run.check.question == question and run.credit < 1]
            mine = [run for run in mine if failed and not self._is_unwritten(run)]
            for run in mine:
                reached = set().union(*(self.reach(name) for name in run.execution.names_used))
                run.waits_for = [earlier for earlier in failed if self._defines[earlier] & reached]
            mine = [
                run for run in mine if run.check.points and (run.waits_for or run.outcome.status is not Status.TIMEOUT)
            ]
            if mine and not self._bundle.is_handout:
                own_host.close()
                self._rerun(mine, failed)
            is_failed = any(run.check.question == question and run.credit < 1 for run in self.runs)
            if is_failed and self._defines[question]:
                failed.append(question)

    def _rerun(self, runs: list[Run], failed: list[str]) -> None:
        """This worker holds solution code, so it is thrown away and nothing but the credit leaves it."""
        host = self._new_host([self._bundle.private.corrections[question] for question in failed])
        timeouts: Timeouts = Counter()  # the corrections may have cured any hang so far
        try:
            for run in runs:
                run.credit = max(run.credit, self._run(run.check, run.case, host, timeouts)[0].credit)
                run.carried = run.waits_for or (failed[:] if run.credit > run.outcome.credit else [])
                run.waits_for = []
        finally:
            host.close()

    def _is_unwritten(self, run: Run) -> bool:
        """Its own question's definition is missing, which no correction can mend."""
        outcome = run.outcome
        is_own = not self._defines[run.check.question].isdisjoint(outcome.subject.split("."))
        return outcome.status in (Status.UNFINISHED, Status.MISSING) and is_own

    def reach(self, name: str) -> set[str]:
        if name not in self._reach:
            self._reach[name] = reach(name, self.loaded.mentions)
        return self._reach[name]
