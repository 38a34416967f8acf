"""Frames over a pair of pipes.

A submission process and its forks take turns on them. Within a check, the grader sends nothing while a frame is
unanswered, so none of them can read ahead into a frame that is meant for another.
"""

import io
import os
import select
import struct
import sys
import time
from collections.abc import Callable

Frame = bytearray
Answer = Callable[[Frame], Frame]

MAX_FRAME = 128 * 2**20
REQUEST, REPLY, END_CHECK, EXITED = range(4)  # a check begins with its first request
OUT_OF_MEMORY = 99  # a worker's exit status when it has too little memory left to say so

_AWAKE_SECONDS = 1e-4
_NAPS = 20  # waits without watching, after one in vain: on a busy machine, the other side may need this very core
_HEADER = struct.Struct("<4sBI")
_MAGIC = b"\x93nag"


class LargeFrame(bytearray):
    """A frame on its way out, which holds only its message. Its arrays stay where they lie until they are sent."""

    def __init__(self, message: bytes, blobs: list[bytes | memoryview]) -> None:
        super().__init__(message)
        self.pieces = [message, *blobs]

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def __bytes__(self) -> bytes:
        return b"".join(self.pieces)

    def __reduce_ex__(self, _: object) -> tuple[type, tuple[bytes]]:
        return bytearray, (bytes(self),)


def whole(frame: Frame) -> Frame:
    """`frame` in one piece."""
    return bytearray().join(frame.pieces) if type(frame) is LargeFrame else frame


class Garbled(Exception):
    """The other side wrote something that is not the expected frame."""


class Exited(Exception):
    """The other side is gone. `status` is negative for a signal, and None if unknown."""

    def __init__(self, status: int | None = None) -> None:
        self.status = status


class Channel:
    def __init__(self, read_fd: int, write_fd: int) -> None:
        self._reader, self._writer = io.BufferedReader(io.FileIO(read_fd, "r")), io.FileIO(write_fd, "w")
        self._has_spare_core = sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1
        self._naps = 0

    def exchange(self, request: Frame | bytes, answer: Answer) -> Frame:
        """Send a request and return its reply, answering the other side's requests meanwhile."""
        self.send(REQUEST, request)
        while True:
            kind, frame = self.receive()
            if kind == REPLY:
                return frame
            if kind == EXITED:
                raise Exited(int.from_bytes(frame[:2], "little", signed=True))
            if kind != REQUEST:
                raise Garbled
            self.send(REPLY, answer(frame))

    def send(self, kind: int, frame: Frame | bytes = b"") -> None:
        size = len(frame)
        header = _HEADER.pack(_MAGIC, kind, size)
        try:
            for part in (header + frame,) if size < 2**16 else (header, *getattr(frame, "pieces", [frame])):
                sent = self._writer.write(part)
                while sent < len(part):
                    sent += self._writer.write(memoryview(part)[sent:])
        except OSError:
            pass  # the next receive says how the other side ended

    def receive(self) -> tuple[int, Frame]:
        if self._has_spare_core:
            self._stay_awake()
        try:
            magic, kind, size = _HEADER.unpack(self._reader.read(_HEADER.size))
        except struct.error:
            raise Exited from None
        if magic != _MAGIC or size > MAX_FRAME + 1024:
            raise Garbled
        frame = bytearray(size)
        if self._reader.readinto(frame) < size:
            raise Exited
        return kind, frame

    def awaits_request(self) -> bool:
        """Wait for the next frame. A request is left for `receive`, here or in a fork, and any other is dropped."""
        is_request = self._reader.peek(_HEADER.size).startswith(_MAGIC + bytes([REQUEST]))
        if not is_request:
            self.receive()
        return is_request

    def leave_to_fork(self) -> None:
        """Forget what `awaits_request` read ahead, since a fork has its own copy of that."""
        self._reader.read1()

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def _stay_awake(self) -> None:
        """Waking a core that has gone idle takes longer than a small call does, so watch for a moment first."""
        if self._naps:
            self._naps -= 1
            return
        (pipe := select.poll()).register(self._reader)
        until = time.perf_counter() + _AWAKE_SECONDS
        while not pipe.poll(0):
            if time.perf_counter() > until:
                self._naps = _NAPS
                return
