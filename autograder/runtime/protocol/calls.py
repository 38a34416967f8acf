"""The messages of a check: its requests and their replies, and calls back to the functions that it passed in.

A field of type `Packed` holds what `Encoder.pack` made of a value. The frame's `Decoder` unpacks it.
"""

from typing import Any

from msgspec import Struct

from autograder.runtime.protocol.channel import Frame
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.protocol.wire import Decoder, Packed


class Request(Struct, array_like=True):
    operation: str  # a key of `OPERATIONS`
    operands: list[Packed]
    keywords: dict[str, Packed] = {}


class Change(Struct, array_like=True):
    """An argument, or a part of one, that a call changed in place."""

    index: int  # in the request's mutable values
    value: Packed


class Reply(Struct, array_like=True):
    value: Packed = None
    raised: Raised | None = None
    changes: list[Change] = []
    printed: bytes = b""
    blocked: list[str] = []  # what confinement has stopped so far


class Callback(Struct, array_like=True):
    function: int  # in the order that the check passed them
    arguments: Packed
    keywords: Packed


class CallbackReply(Struct, array_like=True):
    value: Packed = None
    error_type: Packed = None  # a built-in exception class, if the function raised; `value` is then the message


def read_request(frame: Frame | bytes) -> Request:
    """For an onlooker: the operands are unpacked, with a descriptive tuple for whatever does not cross by value."""
    decoder = Decoder(bytearray(frame), _describe, Request)
    request: Request = decoder.message
    operands = [decoder.unpack(operand) for operand in request.operands]
    return Request(request.operation, operands, {name: decoder.unpack(v) for name, v in request.keywords.items()})


def read_reply(frame: Frame | bytes) -> Reply:
    """Likewise, with the value and the changes unpacked."""
    decoder = Decoder(bytearray(frame), _describe, Reply)
    reply: Reply = decoder.message
    value = decoder.unpack(reply.value)
    changes = [Change(change.index, decoder.unpack(change.value)) for change in reply.changes]
    return Reply(value, reply.raised, changes, reply.printed, reply.blocked)


def _describe(*exported: Any) -> tuple[Any, ...]:
    return exported
