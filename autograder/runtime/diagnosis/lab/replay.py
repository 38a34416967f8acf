"""Plays a failing case's requests again without the grader, which rules out most edits in a fraction of the time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from autograder.runtime.diagnosis.arrays import Array, arrays_in, is_close, unpack
from autograder.runtime.diagnosis.orders import Examine
from autograder.runtime.protocol.calls import Request, read_reply, read_request
from autograder.runtime.protocol.channel import Answer, Frame

Serve = Callable[[Frame, Answer, int], Frame]  # it is also told the number of the next handle


_TOLERANCE = 1e-3  # wider than a check's, which has the last word
_EXACT = 1e-6  # where no check has the last word
_MOST_SHORTENINGS = 30
_LEAST_DISTINCT = 3  # values, or else changes point the right way by chance
_MOST_ALIKE = 30  # further edits that behave like one that came close
_MOST_DIVERGED = 6  # edits of one line that leave the recording at the same point


class Effect(Enum):
    NONE = auto()  # or a harmful one
    HEADS_THE_RIGHT_WAY = auto()  # the change in a wrong value is a multiple of its error
    MENDS_A_PART = auto()  # of several wrong values, and harms no right one
    UNKNOWN = auto()  # it leaves the recording, so that only the real check can tell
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
        self.last_round = exchanges  # with all that the check read in it
        self._failure = failure
        self._expected: list[Array] = []
        self._expected_shape: tuple[int, ...] | None = None
        self._seen: Counter[int] = Counter()
        self._came_close: Counter[int] = Counter()
        self._latest = 0
        self._compared = [next((each for each in reversed(exchanges) if each.lines), exchanges[-1]), exchanges[-1]]
        got, expected = unpack(failure.got), unpack(failure.expected)
        if failure.changed_argument is not None:
            self._expected = list(arrays_in(read_reply(exchanges[-1].reply).value))
        elif expected and not got:
            self._expected, self._compared = expected, exchanges
        elif expected and (sources := _sources(exchanges, got)):
            self._expected, self._compared = expected, sources
            self.exchanges = self.last_round = exchanges[: exchanges.index(sources[-1]) + 1]
        elif len(got) == len(expected) == 1 and got[0].shape != expected[0].shape:
            self._expected_shape = expected[0].shape

    @property
    def knows_answer(self) -> bool:
        return bool(self._expected)

    def shorten(self, reproduces: Callable[[list[Exchange]], bool], suspected: Exchange | None) -> None:
        """Leave out the check's earlier rounds, and what it only read, where the failure is the same without them.

        `suspected` is the last exchange that ran code under suspicion.
        """
        short = self._shortest(reproduces)
        if suspected and suspected in self.exchanges and suspected not in short and not self._failure.raised:
            # The check passed that result on by value, so a replay cannot show what an edit leads to.
            passed_on = next((each for each in short if each.lines), short[-1])
            self.exchanges = self.exchanges[: self.exchanges.index(passed_on)]
            self._expected, self._expected_shape, self._compared = [], None, [suspected]
            short = self._shortest(reproduces)
        self.exchanges = self.last_round = short
        if self.knows_answer or self._failure.raised:
            self.exchanges = [each for each in self.exchanges if each in self._compared or not _only_reads(each)]

    def _shortest(self, reproduces: Callable[[list[Exchange]], bool]) -> list[Exchange]:
        first = min(map(self.exchanges.index, self._compared))
        starts = [place for place, exchange in enumerate(self.exchanges[: first + 1]) if exchange.lines]
        lookups = list(_lookups(self.exchanges))
        for start in reversed(starts[1:][-_MOST_SHORTENINGS:]):
            short = [each for place, each in enumerate(self.exchanges) if place >= start or each in lookups]
            if reproduces(short):
                return short
        return self.exchanges

    def effect(self, serve: Serve, line: int) -> Effect:
        """Of the edit on `line`, which `serve` runs."""
        replies = []
        for exchange, frame in zip(self.exchanges, play(self.exchanges, serve)):
            replies.append(bytes(frame))
            if frame != exchange.reply and (raised := read_reply(frame).raised):
                if raised.types[0] == Diverged.__name__:
                    return self._worth_a_trial((raised.message, line), _MOST_DIVERGED, Effect.UNKNOWN)
                # The recorded requests name objects by number, so they mean something else once those have changed.
                if not self._failure.raised and (objects := self._other_objects(replies[:-1])):
                    return self._worth_a_trial((*objects, line), 1)
                if exchange is self.exchanges[-1] or not read_reply(exchange.reply).raised:
                    return Effect.NONE
        before = [exchange.reply for exchange in self.exchanges]
        if replies == before:
            return Effect.NONE
        if self._failure.changed_argument is not None and _changes(replies[-1]) >= _changes(before[-1]):
            return Effect.NONE
        if self._expected_shape and all(a.shape != self._expected_shape for r in replies[-6:] for a in arrays_of(r)):
            return Effect.NONE
        if not self.knows_answer:
            return self._worth_a_trial((*replies, line if self._failure.raised else 0), 1)
        missing = self._missing(replies)
        if not missing <= self._missing_before:
            return Effect.NONE
        if not missing:
            return Effect.MAY_PASS
        mended = (self._expected[place] for place in self._missing_before - missing)
        if any(_is_telling(value) and is_in(value, self._compared_in(replies), _EXACT) for value in mended):
            return Effect.MENDS_A_PART
        return Effect.HEADS_THE_RIGHT_WAY if self._heads_the_right_way(replies) else Effect.NONE

    def _other_objects(self, replies: list[bytes]) -> list[bytes]:
        """The replies that hand out objects, and not as the recorded ones did."""
        pairs = zip(self.exchanges, replies)
        return [reply for each, reply in pairs if each.gives_handles and reply != each.reply]

    def _heads_the_right_way(self, replies: list[bytes]) -> bool:
        expected = self._expected[min(self._missing_before)]
        if np.unique(expected).size < _LEAST_DISTINCT:
            return False
        for before, after in zip(self._compared_before, self._compared_in(replies)):
            if before.shape == after.shape == expected.shape:
                error, change = (expected - before).ravel(), (after.astype(float) - before).ravel()
                is_spread = np.count_nonzero(np.abs(error) > _TOLERANCE * np.abs(error).max()) >= _LEAST_DISTINCT
                if is_spread and (error @ change) ** 2 > (1 - 1e-8) * (error @ error) * (change @ change) > 1e-18:
                    return True
        return False

    @cached_property
    def _missing_before(self) -> set[int]:
        return self._missing([exchange.reply for exchange in self.exchanges])

    @cached_property
    def _compared_before(self) -> list[Array]:
        return self._compared_in([exchange.reply for exchange in self.exchanges])

    def _compared_in(self, replies: list[bytes]) -> list[Array]:
        compared = (reply for each, reply in zip(self.exchanges, replies) if each in self._compared)
        return [array for reply in compared for array in arrays_of(reply)]

    def _missing(self, replies: list[bytes]) -> set[int]:
        """The places of the expected values that the compared replies do not hold."""
        found = self._compared_in(replies)
        is_found = [any(is_close(other, array, _TOLERANCE) for other in found) for array in self._expected]
        return {place for place in range(len(is_found)) if not is_found[place]}

    def _worth_a_trial(self, behaviour: object, most: int, effect: Effect = Effect.MAY_PASS) -> Effect:
        """Of the edits that behave alike, the likeliest come first, and speak for the rest."""
        key = hash(behaviour)
        self._latest = key if effect is Effect.MAY_PASS else 0
        self._seen[key] += 1
        return effect if self._seen[key] <= most + self._came_close[key] else Effect.NONE

    def came_close(self) -> None:
        """The latest edit got past this failure and met another, which one that looks the same here may not."""
        self._came_close[self._latest] = _MOST_ALIKE


def _is_telling(expected: Array) -> bool:
    """Whether an edit is unlikely to hit on it by chance."""
    return bool((expected % 1).any())


def _changes(reply: bytes) -> int:
    return len(read_reply(reply).changes)


def arrays_of(frame: bytes) -> list[Array]:
    reply = read_reply(frame)
    found = list(arrays_in((reply.value, *(change.value for change in reply.changes))))
    return found + (list(arrays_in(tuple(reply.value))) if isinstance(reply.value, list) else [])


def _sources(exchanges: list[Exchange], got: list[Array]) -> list[Exchange]:
    """Those that gave `got`. There are none if the check compared something that it worked out itself."""
    sources: list[Exchange] = []
    unplaced = got
    for exchange in reversed(exchanges):
        found = arrays_of(exchange.reply)
        if any(is_in(array, found) for array in got):
            sources.append(exchange)
        unplaced = [array for array in unplaced if not is_in(array, found)]
        if not unplaced and exchange.lines:  # until then, an equal value may yet be the one that was compared
            break
    return [] if unplaced else sources[::-1]


def is_in(array: Array, others: list[Array], tolerance: float = 0) -> bool:
    if tolerance:
        return any(is_close(other, array, tolerance) for other in others)
    return any(np.array_equal(other, array, equal_nan=True) for other in others)


def _lookups(exchanges: list[Exchange]) -> Iterator[Exchange]:
    """Of a file's functions and classes, which the check keeps for later rounds."""
    owners = {0}  # by their handles
    for exchange in (each for each in exchanges if not each.lines):
        match read_request(exchange.request), read_reply(exchange.reply).value:
            case Request("getattr", [("handle", owner), *_]), ("handle", number, "function" | "type" | "module", *_):
                if owner in owners:
                    owners.add(number)
                    yield exchange


def _only_reads(exchange: Exchange) -> bool:
    is_read = read_request(exchange.request).operation in ("getattr", "isinstance")
    return is_read and not exchange.gives_handles
