"""Plays a failing case's requests again without the grader, which rules out most edits in a fraction of the time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from autograder.runtime.diagnosis.arrays import Array, arrays_in, is_close, unpack
from autograder.runtime.diagnosis.orders import Examine
from autograder.runtime.protocol.calls import read_reply
from autograder.runtime.protocol.channel import Answer, Frame

Serve = Callable[[Frame, Answer], Frame]


@dataclass
class Exchange:
    request: bytes
    reply: bytes = b""
    lines: int = 0  # of student code
    calls: int = 0  # from the check to student code, up to and including this one
    callbacks: list["Callback"] = field(default_factory=list)


@dataclass
class Callback:
    """A call to a function that the check passed in, which may make requests of its own."""

    asked: bytes
    exchanges: list[Exchange] = field(default_factory=list)
    answer: bytes = b""


class Diverged(BaseException):
    """The code asked the check something new, so that only the real check can go on."""


def play(exchanges: list[Exchange], serve: Serve) -> Iterator[Frame]:
    """The replies to the same requests."""
    for exchange in exchanges:
        callbacks = iter(exchange.callbacks)

        def ask(asked: Frame, callbacks: Iterator[Callback] = callbacks) -> Frame:
            callback = next(callbacks, None)
            if callback is None or callback.asked != asked:
                raise Diverged(hash(bytes(asked)))
            list(play(callback.exchanges, serve))
            return bytearray(callback.answer)

        yield serve(bytearray(exchange.request), ask)


class Screen:
    """Says whether an edit's replies are worth a run of the real check."""

    def __init__(self, exchanges: list[Exchange], failure: Examine) -> None:
        self.exchanges = exchanges
        self._failure = failure
        self._expected: list[Array] = []
        self._seen: set[int] = set()
        if failure.changed_argument is not None:
            self._expected = list(arrays_in(read_reply(exchanges[-1].reply).value))
        elif failure.expected and (count := _replies_needed(exchanges, unpack(failure.got))):
            self.exchanges, self._expected = exchanges[:count], unpack(failure.expected)

    @property
    def knows_answer(self) -> bool:
        return bool(self._expected)

    def passes(self, serve: Serve) -> bool:
        replies, is_changed = [], False
        for exchange, frame in zip(self.exchanges, play(self.exchanges, serve)):
            if frame == exchange.reply:
                replies.append(exchange.reply)
                continue
            is_changed = True
            replies.append(bytes(frame))
            if raised := read_reply(frame).raised:
                if raised.types[0] == Diverged.__name__:
                    return self._is_new(raised.message)
                if exchange is self.exchanges[-1] or not read_reply(exchange.reply).raised:
                    return False
        if not is_changed:
            return False
        if self._failure.changed_argument is not None and _changes(replies[-1]) >= _changes(self.exchanges[-1].reply):
            return False
        return _holds(replies, self._expected) if self.knows_answer else self._is_new(tuple(replies))

    def _is_new(self, behaviour: object) -> bool:
        """Of the edits that behave alike, the likeliest comes first, and speaks for the rest."""
        is_new = hash(behaviour) not in self._seen
        self._seen.add(hash(behaviour))
        return is_new


def _changes(reply: bytes) -> int:
    return len(read_reply(reply).changes)


def _arrays(frame: bytes) -> list[Array]:
    reply = read_reply(frame)
    found = list(arrays_in((reply.value, *(change.value for change in reply.changes))))
    return found + (list(arrays_in(tuple(reply.value))) if isinstance(reply.value, list) else [])


def _holds(replies: list[bytes], expected: list[Array]) -> bool:
    for reply in reversed(replies):
        found = _arrays(reply)
        expected = [array for array in expected if not any(is_close(other, array) for other in found)]
        if not expected:
            return True
    return False


def _replies_needed(exchanges: list[Exchange], got: list[Array]) -> int:
    """How many it takes to give all of `got`. None do, if the check compared something that it worked out itself."""
    if not got:
        return len(exchanges)
    for count, exchange in enumerate(exchanges, 1):
        found = _arrays(exchange.reply)
        got = [array for array in got if not any(np.array_equal(other, array, equal_nan=True) for other in found)]
        if not got:
            return count
    return 0
