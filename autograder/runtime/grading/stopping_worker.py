"""Holds a master notebook's submission, and loads it as far as each check is to see."""

from autograder.runtime.checks.execution import current, is_running
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker.client import Worker


class StoppingWorker(Worker):
    def exchange(self, request: Frame, answer: Answer, patience: float | None = None) -> Frame:
        if is_running():
            self.go_to(current().stop)
        return super().exchange(request, answer, patience)
