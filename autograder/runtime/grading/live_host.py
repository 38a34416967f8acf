"""Holds a module in this process: for a student's debugger or notebook, and for the course's own code."""

from types import ModuleType

from autograder.runtime.grading.host import program_of
from autograder.runtime.loading.loader import Loader
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.messages import Loaded
from autograder.runtime.submission.read import Submission
from autograder.runtime.worker.server import Server


class LiveHost:
    """A module in this process, with no limits and no isolation."""

    def __init__(self, module: ModuleType, loaded: Loaded | None = None) -> None:
        self.module, self.loaded = module, loaded or Loaded()
        self.last_error: BaseException | None = None  # with its traceback, for a debugger
        self.end_check()

    def exchange(self, request: Frame, answer: Answer, patience: float | None = None) -> Frame:
        reply = self._server.exchange(request, answer)
        self.last_error = self._server.last_error
        return reply

    def end_check(self) -> None:
        self._server = Server(self.module, capture=False)

    def load(self) -> None:
        pass

    close = load


def load_live(submission: Submission, bundle: Bundle) -> LiveHost:
    loader = Loader(program_of(submission, bundle), str(bundle.root), lambda place: None, interactive=True)
    return LiveHost(*loader.load())
