"""The grader's end of a worker: loads one submission, and loads it again after whatever spoils that."""

import itertools
import re
import signal
from collections.abc import Mapping
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from autograder.runtime.errors import GraderFault
from autograder.runtime.model.outline import Place
from autograder.runtime.model.source import Location, TraceLine
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.channel import (
    END_CHECK,
    EXITED,
    OUT_OF_MEMORY,
    Answer,
    Channel,
    Exited,
    Frame,
    Garbled,
)
from autograder.runtime.protocol.messages import Loaded, Program
from autograder.runtime.text import points, printable
from autograder.runtime.worker.launcher import Launcher
from autograder.runtime.worker.scratch import MAX_NEW_BYTES, MAX_NEW_FILES
from autograder.runtime.worker.watchdog import Watchdog

_MAX_LOAD_REPORT = 8 * 2**20
_MAX_OVERRAN = 100
_MAX_SPOILED = 2  # loads that checks may spoil, before each check gets a fork instead
_STUCK_SHARE = 0.55  # of the submission's time: a little more than set-up may use
_STACK_LINE = re.compile(r'File "([^/<\\][^":]*)", line (\d{1,9}) in (.*)')  # student files have relative names


class Stopped(BaseException):
    """The worker is gone. Not an `Exception`, so that a check cannot catch it by accident."""

    def __init__(self, status: Status, how: str, frames: list[TraceLine] | None = None) -> None:
        super().__init__(how)
        self.status, self.how, self.frames = status, how, frames or []


class Worker:
    """`seconds` is a check's time. `overran` is shared by all of one submission's workers, so that none waits again."""

    def __init__(
        self,
        launcher: Launcher,
        watchdog: Watchdog,
        program: Program,
        files: Mapping[str, bytes],
        seconds: float,
        overran: dict[str, bool],
    ) -> None:
        self.loaded = Loaded()
        self._launcher, self._watchdog, self._program, self._files = launcher, watchdog, program, files
        self._seconds, self._overran = seconds, overran
        self._statement = ""  # where the load under way has got to
        self._channel: Channel | None = None
        self._loaded_until: Place | None = None
        self._used: float | None = None  # seconds, by the check under way
        self._unloadable: Stopped | None = None
        self._fault: GraderFault | None = None
        self._spoiled = 0
        self._limit = 0.0  # of the exchange under way, if there is one

    def go_to(self, stop: int | None) -> None:
        """Have the next check see a master notebook's names as they stand at this stop, or else at its end."""
        stops, end = self._program.stops, (len(self._program.cells), 0)
        if stops and self._used is None:
            self._program = replace(self._program, until=end if stop is None else stops[stop])

    def load(self) -> None:
        """Load the submission, leaving out each top-level statement that takes the worker down."""
        until = self._program.until
        if self._channel and until and self._loaded_until and until < self._loaded_until:
            self.close()
        while not self._channel or self._loaded_until != until:
            if self._unloadable:
                raise self._unloadable
            self._statement = ""
            if self._channel:
                self._channel.send(END_CHECK)  # between checks, it ends all those of this stop
            else:
                self._launcher.scratch.fill(self._files)
                self._channel = self._launcher.start()
            try:
                self.loaded, self._loaded_until = self._load_once(), until
                self._overran.update(itertools.islice(self.loaded.overran.items(), _MAX_OVERRAN))
                self._launcher.scratch.remember()
            except Stopped as stop:
                abandoned = self._program.abandoned
                if not self._statement or self._statement in abandoned or self._watchdog.is_out_of_time():
                    self._unloadable = stop
                else:
                    self._program = replace(self._program, abandoned={**abandoned, self._statement: stop.how})

    def _load_once(self) -> Loaded:
        # The worker cuts statements short by itself. This limit is for one that it cannot interrupt.
        limit = max(self._seconds, self._program.seconds * _STUCK_SHARE)

        def hear_of_statement(where: Frame) -> Frame:
            self._statement = where[:1000].decode(errors="replace")
            self._watchdog.arm(limit)
            return bytearray()

        program = replace(self._program, overran=self._overran, must_fork=self._spoiled >= _MAX_SPOILED)
        report = self._exchange(msgspec.msgpack.encode(program), hear_of_statement, limit)
        try:
            return msgspec.msgpack.decode(report[:_MAX_LOAD_REPORT], type=Loaded)
        except (ValueError, msgspec.MsgspecError):
            self._fail(Garbled())

    def exchange(self, request: Frame, answer: Answer, patience: float | None = None) -> Frame:
        """Send one of the current check's requests. `patience` is a tighter limit for this one."""
        try:
            if self._used is None:
                self.load()
                self._used = 0
            used, start = self._used, self._watchdog.clock.now()
            reply = self._exchange(request, answer, patience or self._seconds, start if patience else start - used)
        except GraderFault as fault:
            self._fault = fault
            raise
        self._used = used + self._watchdog.clock.now() - start
        return reply

    def end_check(self) -> None:
        if self._fault:  # the check took it for a failure of the student's code
            raise self._fault
        if self._used is None or not self._channel:
            return
        self._used = None
        self._channel.send(END_CHECK)
        self._watchdog.arm(self._seconds)
        try:
            tidy = self._channel.receive() == (EXITED, bytearray(2))
        except (Exited, Garbled):
            tidy = False
        self._watchdog.disarm()
        if not tidy:
            self._spoiled += 1
        if not tidy or self._watchdog.verdict or not self._launcher.scratch.restore():
            self.close()

    def close(self) -> int | None:
        self._watchdog.disarm()
        self._watchdog.verdict, self._used = "", None
        if not self._channel:
            return None
        self._channel.close()
        self._channel = None
        status = self._launcher.stop()
        self._launcher.scratch.note_room()
        return status

    def _fail(self, error: Exception, limit: float = 0) -> NoReturn:
        """End the worker, and say what became of it."""
        self._watchdog.disarm()
        verdict, status = self._watchdog.verdict, self.close()
        if isinstance(error, Exited) and error.status is not None:  # only a check's fork ended
            status = error.status
        with self._launcher.scratch.stack_file.open("rb") as stack:
            lines = _STACK_LINE.findall(printable(stack.read(20_000).decode(errors="replace")))
        frames = [TraceLine(Location.in_code(file, int(line)), name) for file, line, name in dict.fromkeys(lines)][
            4::-1
        ]
        if verdict == "timeout":
            why = ", all that it was given after an earlier time-out" if limit < self._seconds else ""
            raise Stopped(Status.TIMEOUT, f"did not finish within {points(limit)} s{why}", frames)
        if verdict == "deadline":
            raise Stopped(Status.TIMEOUT, "was still running when the submission's time ran out", frames)
        if verdict == "disk":
            raise Stopped(Status.CRASH, f"wrote more than {MAX_NEW_BYTES >> 20} MB or {MAX_NEW_FILES} files", frames)
        if isinstance(error, Garbled):
            raise Stopped(Status.CRASH, "wrote to the grader's own pipe")
        if status == OUT_OF_MEMORY:
            raise Stopped(Status.MEMORY, "ran out of memory")
        if status is not None and -status in set(signal.Signals):
            self._watchdog.was_disturbed |= signal.Signals(-status).name == "SIGKILL"  # as when memory runs out
            raise Stopped(Status.CRASH, f"crashed Python ({signal.Signals(-status).name})", frames)
        raise Stopped(
            Status.CRASH, "crashed Python" if frames else "ended the Python process, as os._exit() does", frames
        )

    def _exchange(self, request: Frame | bytes, answer: Answer, limit: float, since: float | None = None) -> Frame:
        if not self._channel:
            raise Stopped(Status.CRASH, "ended the Python process")
        # A function that the check passed in may call back into student code, on the outer call's clock.
        outer, self._limit = self._limit, self._limit or limit
        if not outer:
            self._watchdog.arm(limit, since)
        try:
            return self._channel.exchange(request, answer)
        except (Exited, Garbled) as error:
            self._fail(error, self._limit)
        finally:
            self._limit = outer
            if not outer:
                self._watchdog.disarm()
