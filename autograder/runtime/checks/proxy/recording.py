"""Records a check's exchanges with the reference, and replays them where the reference itself must not go."""

from typing import Any

import numpy as np

from autograder.runtime.checks.execution import Transport
from autograder.runtime.checks.failure import Failure
from autograder.runtime.protocol.calls import Reply, describe_export, read_request
from autograder.runtime.protocol.channel import Answer, Frame, whole
from autograder.runtime.protocol.codecs import codec_of
from autograder.runtime.protocol.wire import Decoder

Recording = list[tuple[bytes, bytes]]  # requests and their replies

# How far another platform may round an argument, by the bytes in a real number: relative, and absolute. Tighter than a
# finite-difference step, so that neighbouring probes are told apart.
_ROUNDING = {2: (2e-3, 1e-4), 4: (2e-5, 2e-6), 8: (1e-9, 1e-11)}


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
    """Finds each request in `recording`, searching on from the last. `exact` allows for no rounding."""
    position = 0

    def exchange(request: Frame, answer: Answer, name: str) -> Frame:
        nonlocal position
        request, wanted = whole(request), None
        for step in range(len(recording)):
            index = (position + step) % len(recording)
            asked, reply = recording[index]
            if asked == request or _alike(_meaning(asked), wanted := wanted or _meaning(request), exact):
                position = index + 1
                return bytearray(reply)
        raise NotRecorded

    return exchange


def nudged(transport: Transport) -> Transport:
    """Changes the last digits of every array of floats in the replies, as another correct solution would."""

    def exchange(request: Frame, answer: Answer, name: str) -> Frame:
        frame = whole(transport(request, answer, name))
        decoder = Decoder(frame, describe_export, Reply)
        reply: Reply = decoder.message
        decoder.unpack(reply.value)
        decoder.unpack_parts([part for update in reply.tensors for part in update.data or ()])
        for array in decoder.arrays:  # they are views of the frame
            if array.dtype.kind == "f" and array.ndim:
                array *= 1 + max(1e-13, float(np.finfo(array.dtype).eps))
        return frame

    return exchange


def _meaning(frame: Frame | bytes) -> Any:
    """Without tensors' `grad`, where a student's backward pass may have left something that the call does not read."""
    request = read_request(frame)
    tensors = [update.data for update in request.tensors if update.data]
    return request.operation, request.operands, request.keywords, tensors


def _alike(a: Any, b: Any, exact: bool) -> bool:
    """The width of an integer does not count, because it varies with the platform."""
    if isinstance(a, (int, np.integer)) and isinstance(b, (int, np.integer)):
        return bool(a == b)
    if isinstance(a, np.dtype) and isinstance(b, np.dtype):
        return a == b or a.kind == b.kind == "i"
    codec = codec_of(a)
    if codec is not codec_of(b):
        return False
    if codec and codec.split:
        return _alike(codec.split(a), codec.split(b), exact)
    if isinstance(a, dict):
        return _alike(list(a.items()), list(b.items()), exact)
    if isinstance(a, (list, tuple)):
        return len(a) == len(b) and all(_alike(mine, theirs, exact) for mine, theirs in zip(a, b))
    if isinstance(a, (float, np.ndarray, np.generic)):
        return _arrays_alike(np.asarray(a), np.asarray(b), exact)
    return bool(a == b)


def _arrays_alike(a: np.ndarray[Any, Any], b: np.ndarray[Any, Any], exact: bool) -> bool:
    if (a.shape, a.dtype.kind) != (b.shape, b.dtype.kind):
        return False
    if a.dtype.hasobject:
        return _alike(list(a.flat), list(b.flat), exact)
    if a.dtype.kind not in "fc":
        return bool(np.array_equal(a, b, equal_nan=a.dtype.kind in "mM"))
    rtol, atol = (0, 0) if exact else _ROUNDING.get(a.real.itemsize, _ROUNDING[8])
    return a.dtype == b.dtype and np.allclose(a, b, rtol, atol, equal_nan=True)
