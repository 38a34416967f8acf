"""The grader's end of a lab. Student code runs there, so nothing that comes back is trusted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec

from autograder.runtime.checks.execution import Call, Execution, Transport
from autograder.runtime.checks.outcome import Outcome
from autograder.runtime.diagnosis import orders
from autograder.runtime.model.bundle import Check
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker import hand_over
from autograder.runtime.worker.client import Stopped

Exchange = Callable[[Frame, Answer, float | None], Frame]  # a `Host`'s
RunCase = Callable[[Check, str, Transport], tuple[Outcome, Execution]]
Reply = TypeVar("Reply")

# What the worker needs, each after all that it imports.
_LAB = """
    definitions variables tracer state samples watch edit slips omissions statement_edits rewrites edits replay
    influence near_misses clues kinds narrowing bench inquiry server
"""
_PARTS = ["", ".orders", ".arrays", *(f".lab.{name}" for name in _LAB.split())]

# What the grader's side of a trial costs, in the lab's steps.
_CASE_STEPS = 400
_FORK_STEPS = 3000  # for a check that has to be kept apart
_REQUEST_STEPS = 70
_BYTES_PER_STEP = 100  # of the largest reply, which the check goes on to work with
_PATIENCE = 10  # seconds for one request. Steps end every honest one long before.
_PATIENCE_AFTER_A_HANG = 2  # what hangs within one line, as `while True: pass` does, takes no steps


class Interrupted(Exception):
    """The lab is gone, or makes no sense. What was found so far still holds."""


@dataclass
class Trial:
    """One run of one case."""

    check: Check
    case: str
    outcome: Outcome
    usage: orders.Usage
    last_call: Call
    names_used: set[str]  # of the student's module
    requests: int  # which tell how far the check got

    @property
    def returned_none(self) -> bool:
        call = self.last_call
        return bool(call.arguments) and call.result is None

    @property
    def failed(self) -> bool:
        """A case that was cut short has neither passed nor failed."""
        return self.usage.finished and not self.outcome.passed


class Session:
    def __init__(self, exchange: Exchange, run_case: RunCase, provided: list[str]) -> None:
        self._exchange, self._run_case = exchange, run_case
        self._own_steps = self._lab_steps = 0
        self.timed_out: set[str] = set()  # the ids of the checks that did in grading
        self._send(hand_over.code_frame([f"{__package__}{part}" for part in _PARTS]))
        self.inventory = self.order(orders.Open(provided), orders.Inventory)

    @property
    def steps(self) -> int:
        return self._own_steps + self._lab_steps

    def trial(
        self, check: Check, case: str, most_lines: int, edit: int | None = None, watch: list[str] | None = None
    ) -> Trial:
        self.order(orders.Begin(most_lines, edit, watch or []), type(None))
        patience = _PATIENCE_AFTER_A_HANG if check.id in self.timed_out else _PATIENCE
        outcome, execution = self._run_case(check, case, partial(self._transport, patience))
        if isinstance(execution.fatal, Stopped):
            raise Interrupted
        usage = self.order(orders.End(), orders.Usage)
        self._own_steps += _CASE_STEPS + execution.largest_reply // _BYTES_PER_STEP
        self._own_steps += _FORK_STEPS * check.may_keep_state
        self._lab_steps = max(self._lab_steps, usage.steps)
        return Trial(check, case, outcome, usage, execution.last_call, execution.names_used, execution.requests)

    def _transport(self, patience: float, request: Frame, answer: Answer, name: str) -> Frame:
        def counted(callback: Frame) -> Frame:
            self._own_steps += _REQUEST_STEPS
            return answer(callback)

        self._own_steps += _REQUEST_STEPS
        return self._exchange(request, counted, patience)

    def search(self, worst_rank: int, until_step: int, came_close: bool) -> orders.Candidate | None:
        found = self.order(orders.Search(worst_rank, until_step - self._own_steps, came_close), orders.Found)
        self._lab_steps = max(self._lab_steps, found.steps)
        return found.candidate if self.steps < until_step else None

    def order(self, order: orders.Order, reply_type: type[Reply]) -> Reply:
        reply = self._send(bytearray(hand_over.MARK + msgspec.msgpack.encode(order)))
        try:
            return msgspec.msgpack.decode(reply, type=reply_type)
        except (ValueError, msgspec.MsgspecError):
            raise Interrupted from None

    def _send(self, frame: Frame) -> Frame:
        try:
            return self._exchange(frame, bytearray, _PATIENCE)
        except Stopped:
            raise Interrupted from None
