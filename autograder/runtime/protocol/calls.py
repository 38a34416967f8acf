"""The messages of a check: its requests and their replies, and calls back to the functions that it passed in.

A field of type `Packed` holds what `Encoder.pack` made of a value. The frame's `Decoder` unpacks it.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from autograder.runtime.protocol.channel import Frame
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.protocol.wire import Decoder, Packed


class TensorUpdate(Struct, array_like=True):
    """What is new about a tensor that both sides hold: see `tensors.py`."""

    number: int
    dtype: str
    shape: list[int]
    is_parameter: bool
    requires_grad: bool
    data: list[Packed] | None  # its parts, if they changed
    grad: list[Packed] | None  # likewise; no parts if it has been cleared


class TorchModes(Struct, array_like=True):
    """PyTorch's global settings in the check."""

    is_grad_enabled: bool = True
    default_dtype: str = "torch.float32"
    generator_state: bytes = b""  # if the check has seeded it


class Request(Struct, array_like=True):
    operation: str  # a key of `OPERATIONS`, or one of the server's own
    operands: list[Packed]
    keywords: dict[str, Packed] = {}
    tensors: list[TensorUpdate] = []
    modes: TorchModes | None = None  # unless they are the defaults


class Change(Struct, array_like=True):
    """An argument, or a part of one, that a call changed in place."""

    index: int  # in the request's mutable values
    value: Packed


class ObjectChange(Struct, array_like=True):
    """Attributes that a call set on an object that the check passed in."""

    index: int  # in the request's pickled objects
    attributes: Packed  # a dict
    handle: Packed  # of the worker's copy


class Reply(Struct, array_like=True):
    value: Packed = None
    raised: Raised | None = None
    changes: list[Change] = []
    printed: bytes = b""
    blocked: list[str] = []  # what confinement has stopped so far
    tensors: list[TensorUpdate] = []
    object_changes: list[ObjectChange] = []
    unheeded: Raised | None = None  # the check set an attribute that nothing will read
    container: str = ""  # what the value was, if it crossed as the list or dict that it resembles
    has_no_method: bool = False  # nothing was called, as the attribute that the request named is missing or no function


class Callback(Struct, array_like=True):
    function: int  # in the order that the check passed them
    arguments: Packed
    keywords: Packed
    tensors: list[TensorUpdate] = []


class CallbackReply(Struct, array_like=True):
    value: Packed = None
    error_type: Packed = None  # a built-in exception class, if the function raised; `value` is then the message
    tensors: list[TensorUpdate] = []


class Ended(Struct, array_like=True):
    """How a run of the submission as a program ended."""

    status: int
    stdout: bytes
    stderr: bytes
    files: dict[str, bytes]  # that it wrote
    raised: Raised | None  # that it did not catch
    calls: list[str]  # the names that its top-level code mentions


def read_request(frame: Frame | bytes) -> Request:
    """For an onlooker: with its values unpacked, and a descriptive tuple for whatever does not cross by value."""
    decoder = Decoder(_own_copy(frame), describe_export, Request)
    request: Request = decoder.message
    return replace(
        request,
        operands=[decoder.unpack(operand) for operand in request.operands],
        keywords={name: decoder.unpack(value) for name, value in request.keywords.items()},
        tensors=[replace(update, data=decoder.unpack_parts(update.data or [])) for update in request.tensors],
    )


def read_reply(frame: Frame | bytes) -> Reply:
    """Likewise, with the value and the changes unpacked."""
    decoder = Decoder(_own_copy(frame), describe_export, Reply)
    reply: Reply = decoder.message
    value = decoder.unpack(reply.value)
    changes = [Change(change.index, decoder.unpack(change.value)) for change in reply.changes]
    return replace(reply, value=value, changes=changes)


def describe_export(tag: str, *parts: Any) -> tuple[Any, ...]:
    # A pickle's bytes vary with the versions of Python and of libraries. Its type and its arrays say enough.
    return (tag, *parts[:-1]) if tag == "pickled" else (tag, *parts)


def _own_copy(frame: Frame | bytes) -> Frame:
    return bytearray(frame) if type(frame) in (bytes, bytearray) else bytearray(bytes(frame))
