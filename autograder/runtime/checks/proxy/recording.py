"""Records a check's exchanges with the reference, and replays them where the reference itself must not go."""

from typing import Any

import numpy as np

from autograder.runtime.checks.execution import Transport
from autograder.runtime.checks.failure import Failure
from autograder.runtime.protocol.calls import read_request
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.wire import GENERATORS, random_state

Recording = list[tuple[bytes, bytes]]  # requests and their replies


class NotRecorded(Failure):
    def __init__(self) -> None:
        super().__init__(
            "The check took a turn that it never takes with a correct solution, so it has no expected value here.",
            got=None,
        )


def recorder(transport: Transport, recording: Recording) -> Transport:
    def exchange(request: Frame, answer: Answer, name: str) -> Frame:
        asked = bytes(request)  # arguments are views of the frame, so the call may change it
        reply = transport(request, answer, name)
        recording.append((asked, bytes(reply)))
        return reply

    return exchange


def replayer(recording: Recording, exact: bool = False) -> Transport:
    """Finds each request in `recording`, searching on from the last. Another numpy may round arguments differently."""
    position = 0

    def exchange(request: Frame, answer: Answer, name: str) -> Frame:
        nonlocal position
        for step in range(len(recording)):
            index = (position + step) % len(recording)
            asked, reply = recording[index]
            if asked == request or (not exact and _alike(_read(asked), _read(request))):
                position = index + 1
                return bytearray(reply)
        raise NotRecorded

    return exchange


def _read(frame: Any) -> Any:
    request = read_request(frame)
    return request.operation, request.operands, request.keywords


def _alike(a: Any, b: Any) -> bool:
    if isinstance(a, (int, np.integer)) and isinstance(b, (int, np.integer)):  # their width varies with the platform
        return bool(a == b)
    if type(a) is not type(b):
        return False
    if isinstance(a, GENERATORS):
        return _alike(random_state(a), random_state(b))
    if isinstance(a, dict):
        return _alike(list(a.items()), list(b.items()))
    if isinstance(a, (list, tuple)):
        return len(a) == len(b) and all(map(_alike, a, b))
    if isinstance(a, (float, np.ndarray, np.generic)) and np.asarray(a).dtype.kind in "fc":
        # Tighter than a finite-difference step, so that neighbouring probes are told apart.
        return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-9, atol=1e-11, equal_nan=True)
    return bool(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)
