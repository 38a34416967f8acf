"""Diagnoses a notebook's live code. That happens in a fork, so that no experiment can touch the student's session."""

import os
import signal
import warnings
from functools import partial
from types import ModuleType
from typing import Any

import msgspec

from autograder.runtime.diagnosis.faulty_line import MOST_SECONDS, Diagnosis
from autograder.runtime.grading.grader import Grader
from autograder.runtime.loading.environment import relax
from autograder.runtime.model.result import Result
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.worker import hand_over
from autograder.runtime.worker.forks import fork
from autograder.runtime.worker.resources import limit_memory


class LiveLab:
    """Stands where a worker would, for one diagnosis."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._lab: Any = None

    def exchange(self, request: Frame, answer: Answer, patience: float | None = None) -> Frame:
        if self._lab is None:
            self._lab = hand_over.take_over(request, self._module)
            return bytearray()
        reply: Frame = self._lab.exchange(request, answer)
        return reply

    def close(self) -> None:
        pass


def diagnose_live(grader: Grader, result: Result, module: ModuleType) -> Result:
    """Where Python cannot fork, or the fork comes to grief, `result` stays as it is."""
    if not hasattr(os, "fork"):
        return result
    reader, writer = os.pipe()

    def diagnose() -> None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(MOST_SECONDS)
        limit_memory(grader.bundle.config.limits.memory_mb, has_libraries=True)
        relax()
        diagnosis = Diagnosis(grader.bundle, partial(grader.run_case, ""), lambda swaps, stop: LiveLab(module))
        with open(writer, "wb") as pipe:
            pipe.write(msgspec.msgpack.encode(diagnosis.of(result)))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of the kernel's threads, which the fork does not use
        child = fork(diagnose)
    os.close(writer)
    try:
        with open(reader, "rb") as pipe:
            return msgspec.msgpack.decode(pipe.read(), type=Result)
    except msgspec.DecodeError:
        return result
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
