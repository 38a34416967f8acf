"""Plays a failing case's requests again without the grader, which rules out most edits in a fraction of the time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from autograder.runtime.diagnosis.arrays import Array, arrays_in, is_close, unpack
from autograder.runtime.diagnosis.orders import Examine
from autograder.runtime.protocol.calls import read_reply, read_request
from autograder.runtime.protocol.channel import Answer, Frame

Serve = Callable[[Frame, Answer, int], Frame]  # it is also told the number of the next handle


_TOLERANCE = 1e-3  # wider than a check's, which has the last word
_MOST_SHORTENINGS = 30
_MOST_DIVERGED = 6  # edits of one line that leave the recording at the same point


class Effect(Enum):
    NONE = auto()  # or a harmful one
    SPARES_WHAT_IS_RIGHT = auto()  # and changes something else
    MAY_PASS = auto()


@dataclass(eq=False)
class Exchange:
    request: bytes
    reply: bytes = b""
    handles: int = 0  # that the server had given out before it
    gives_handles: bool = False
    lines: int = 0  # of student code
    visited: set[tuple[str, int]] = field(default_factory=set)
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

        yield serve(bytearray(exchange.request), ask, exchange.handles)


class Screen:
    """Says whether an edit's replies are worth a run of the real check."""

    def __init__(self, exchanges: list[Exchange], failure: Examine) -> None:
        self.exchanges = exchanges
        self._failure = failure
        self._expected: list[Array] = []
        self._expected_shape: tuple[int, ...] | None = None
        self._seen: Counter[int] = Counter()
        self._compared = [next((each for each in reversed(exchanges) if each.lines), exchanges[-1]), exchanges[-1]]
        got, expected = unpack(failure.got), unpack(failure.expected)
        if failure.changed_argument is not None:
            self._expected = list(arrays_in(read_reply(exchanges[-1].reply).value))
        elif expected and not got:
            self._expected, self._compared = expected, exchanges
        elif expected and (sources := _sources(exchanges, got)):
            self._expected, self._compared = expected, sources
            self.exchanges = exchanges[: exchanges.index(sources[-1]) + 1]
        elif len(got) == len(expected) == 1 and got[0].shape != expected[0].shape:
            self._expected_shape = expected[0].shape

    @property
    def knows_answer(self) -> bool:
        return bool(self._expected)

    def shorten(self, reproduces: Callable[[list[Exchange]], bool]) -> None:
        """Leave out the check's earlier rounds, and what it only read, where the failure is the same without them."""
        first = min(map(self.exchanges.index, self._compared))
        starts = [place for place, exchange in enumerate(self.exchanges[: first + 1]) if exchange.lines]
        lookups = [each for each in self.exchanges if not each.lines and _is_lookup(each)]
        for start in reversed(starts[1:][-_MOST_SHORTENINGS:]):
            short = [each for place, each in enumerate(self.exchanges) if place >= start or each in lookups]
            if reproduces(short):
                self.exchanges = short
                break
        if self.knows_answer or self._failure.raised:
            self.exchanges = [each for each in self.exchanges if each in self._compared or not _only_reads(each)]

    def effect(self, serve: Serve, line: int) -> Effect:
        """Of the edit on `line`, which `serve` runs."""
        replies = []
        for exchange, frame in zip(self.exchanges, play(self.exchanges, serve)):
            replies.append(bytes(frame))
            if frame != exchange.reply and (raised := read_reply(frame).raised):
                if raised.types[0] == Diverged.__name__:
                    return self._worth_a_trial((raised.message, line), _MOST_DIVERGED)
                if exchange is self.exchanges[-1] or not read_reply(exchange.reply).raised:
                    return Effect.NONE
        before = [exchange.reply for exchange in self.exchanges]
        if replies == before:
            return Effect.NONE
        if self._failure.changed_argument is not None and _changes(replies[-1]) >= _changes(before[-1]):
            return Effect.NONE
        if self._expected_shape and all(a.shape != self._expected_shape for r in replies[-6:] for a in _arrays(r)):
            return Effect.NONE
        if not self.knows_answer:
            return self._worth_a_trial((*replies, line if self._failure.raised else 0), 1)
        missing = self._missing(replies)
        if not missing <= self._missing_before:
            return Effect.NONE
        if not missing:
            return Effect.MAY_PASS
        found = _arrays(replies[-1])
        return Effect.SPARES_WHAT_IS_RIGHT if all(_is_in(array, found) for array in self._others) else Effect.NONE

    @property
    def is_partly_right(self) -> bool:
        return len(self._missing_before) < len(self._expected) or bool(self._others)

    @cached_property
    def _others(self) -> list[Array]:
        """What the call returned besides. If no other check fails, that is right."""
        returned = arrays_in(read_reply(self.exchanges[-1].reply).value) if self._failure.is_only_failure else ()
        got = unpack(self._failure.got)
        return [array for array in returned if got and not _is_in(array, got)]

    @property
    def last_lines(self) -> set[tuple[str, int]]:
        """Those of the last call that the check made before it failed."""
        return next((exchange.visited for exchange in reversed(self.exchanges) if exchange.lines), set())

    @cached_property
    def _missing_before(self) -> set[int]:
        return self._missing([exchange.reply for exchange in self.exchanges])

    def _missing(self, replies: list[bytes]) -> set[int]:
        """The places of the expected values that the compared replies do not hold."""
        compared = (reply for each, reply in zip(self.exchanges, replies) if each in self._compared)
        found = [array for reply in compared for array in _arrays(reply)]
        is_found = [any(is_close(other, array, _TOLERANCE) for other in found) for array in self._expected]
        return {place for place in range(len(is_found)) if not is_found[place]}

    def _worth_a_trial(self, behaviour: object, most: int) -> Effect:
        """Of the edits that behave alike, the likeliest come first, and speak for the rest."""
        self._seen[hash(behaviour)] += 1
        return Effect.MAY_PASS if self._seen[hash(behaviour)] <= most else Effect.NONE


def _changes(reply: bytes) -> int:
    return len(read_reply(reply).changes)


def _arrays(frame: bytes) -> list[Array]:
    reply = read_reply(frame)
    found = list(arrays_in((reply.value, *(change.value for change in reply.changes))))
    return found + (list(arrays_in(tuple(reply.value))) if isinstance(reply.value, list) else [])


def _sources(exchanges: list[Exchange], got: list[Array]) -> list[Exchange]:
    """Those that gave `got`. There are none if the check compared something that it worked out itself."""
    sources: list[Exchange] = []
    unplaced = got
    for exchange in reversed(exchanges):
        found = _arrays(exchange.reply)
        if any(_is_in(array, found) for array in got):
            sources.append(exchange)
        unplaced = [array for array in unplaced if not _is_in(array, found)]
        if not unplaced and exchange.lines:  # until then, an equal value may yet be the one that was compared
            break
    return [] if unplaced else sources[::-1]


def _is_in(array: Array, others: list[Array]) -> bool:
    return any(np.array_equal(other, array, equal_nan=True) for other in others)


def _is_lookup(exchange: Exchange) -> bool:
    """Of a function, a class or a file, which the check keeps for later rounds."""
    request, value = read_request(exchange.request), read_reply(exchange.reply).value
    is_object = isinstance(value, tuple) and value[:1] == ("handle",)
    return request.operation == "getattr" and is_object and value[2] in ("function", "type", "module")


def _only_reads(exchange: Exchange) -> bool:
    is_read = read_request(exchange.request).operation in ("getattr", "isinstance")
    return is_read and not exchange.gives_handles
