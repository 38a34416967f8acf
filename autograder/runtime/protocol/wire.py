"""Values as bytes. Only the types in `codecs` are rebuilt, so decoding a hostile frame runs none of the sender's code.

A frame is the length of a msgpack message, the message, then the bytes of the arrays that the message points to.
In a packed value, scalars stand for themselves and everything else is a list that starts with a tag.
"""

import builtins
import collections
import functools
import math
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import msgspec
import numpy as np

from autograder.runtime.protocol.channel import MAX_FRAME, Frame, LargeFrame, whole
from autograder.runtime.protocol.codecs import codec_of_type, codec_tagged
from autograder.runtime.protocol.codecs.codec import Array

Packed = Any

MAX_MESSAGE = 16 * 2**20  # Python objects take far more memory than their encoding
MAX_DEPTH = 100
ALIGNMENT = 16

_COPIED_BYTES = 2**20  # more than this are sent from where they lie
_SCALARS = {type(None), bool, float, str, bytes}
_ARRAY_KINDS = "biufcSUmM"
_PADDING = [bytes(-size % ALIGNMENT) for size in range(ALIGNMENT)]  # by the bytes that stand out
_join = bytearray().join
_encode = msgspec.msgpack.Encoder().encode


class TooLarge(ValueError):
    def __init__(self) -> None:
        limits = f"{MAX_FRAME >> 20} MB, of which {MAX_MESSAGE >> 20} MB outside arrays"
        super().__init__(f"the value is too large or too deeply nested to pass on (at most {limits})")


def _refuse_change(*_: object, **__: object) -> NoReturn:
    raise TypeError("this is a read-only copy of what the object holds; assign a new value to its attribute instead")


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_change
    append = extend = insert = pop = remove = clear = sort = reverse = _refuse_change

    def __reduce_ex__(self, _: object) -> Any:  # copies are writable
        return list, (list(self),)


class FrozenDict(dict[Any, Any]):
    __setitem__ = __delitem__ = __ior__ = pop = popitem = clear = update = setdefault = _refuse_change

    def __reduce_ex__(self, _: object) -> Any:
        return dict, (dict(self),)


class Instead:
    """What an encoder's `export` returns to have another value sent."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Encoder:
    """Packs values into one frame.

    `export` is asked about whatever has no codec, and gives a tag and some parts for the other side's `resolve`. It is
    also asked about a value that may be linked, and gives None to have that sent by value. A tuple's parts are packed
    in turn, and a list is sent as it is.
    `stand_ins` are sent in place of the mutable values with those ids.
    """

    def __init__(self, export: Callable[[Any], Any], stand_ins: dict[int, Any] | None = None) -> None:
        self.mutables: list[Any] = []  # in the same order as the decoder's
        self.known: dict[int, int] = {}  # values that the receiver already holds: id -> index in its mutables
        self.stand_ins = stand_ins or {}
        self._export = export
        self._blobs: list[Any] = []
        self._blob_bytes = self._items = 0

    def frame(self, message: Any) -> Frame:
        head = _encode(message)
        size = len(head)
        if size > MAX_MESSAGE or size + self._blob_bytes > MAX_FRAME:
            raise TooLarge
        start = size.to_bytes(4, "little") + head + _PADDING[(size + 4) % ALIGNMENT]
        if self._blob_bytes > _COPIED_BYTES:
            return LargeFrame(start, self._blobs)
        return _join([start, *self._blobs])

    def pack(self, value: Any, depth: int = 0) -> Packed:
        kind: Any = type(value)
        if kind is np.ndarray and not (self.known or self.stand_ins):  # most values are, so it skips the table
            self.mutables.append(value)
            return self._pack_array(value, depth)
        if kind in _SCALARS:
            return value
        if kind is int:
            return value if value.bit_length() < 64 else ["int", hex(value)]
        if kind is np.float64:
            return ["float64", float(value)]
        if depth > MAX_DEPTH:
            raise TooLarge
        codec = codec_of_type(kind)
        if codec is None:
            exported = self._export(value)
            if type(exported) is list:
                return exported
            if type(exported) is Instead:
                return self.pack(exported.value, depth + 1)
            return self.pack_parts(exported, depth)
        if codec.overwrite:
            if self.known and id(value) in self.known:
                return ["known", self.known.pop(id(value))]
            self.mutables.append(value)
            if codec.may_be_linked and (link := self._export(value)):
                return ["linked", self.pack_parts(link, depth)]
            value = self.stand_ins.get(id(value), value)
        if codec.tag == "array":
            return self._pack_array(value if kind is np.ndarray else np.asarray(value), depth)
        if codec.split:
            return [codec.tag, *self.pack_parts(codec.split(value), depth)]
        return self._pack_basic(codec.tag, value, depth)

    def pack_parts(self, parts: Iterable[Any], depth: int = 0) -> list[Packed]:
        """The parts of a value change only with it, so they are not among the mutables."""
        count = len(self.mutables)
        packed = self._pack_all(parts, depth)
        del self.mutables[count:]
        return packed

    def _pack_basic(self, tag: str, value: Any, depth: int) -> Packed:
        match tag:
            case "tuple":
                return [tag, self._pack_all(value, depth), _fields_of(type(value))]  # type: ignore[arg-type]
            case "scalar":
                return [tag, self._pack_array(np.asarray(value), depth)]
            case "dict":
                return [tag, self._pack_all(value.keys(), depth), self._pack_all(value.values(), depth)]
            case "float" | "int" | "str":  # a subclass loses its methods, so one that equals everything no longer does
                return self.pack(getattr(getattr(builtins, tag), f"__{tag}__")(value))
        return [tag, self._pack_all(value, depth)]

    def _pack_all(self, values: Any, depth: int) -> list[Packed]:
        self._items += len(values)
        if self._items > MAX_MESSAGE or depth > MAX_DEPTH:  # each takes at least a byte
            raise TooLarge
        return [value if type(value) in _SCALARS else self.pack(value, depth + 1) for value in values]

    def _pack_array(self, value: Array, depth: int) -> Packed:
        if not (dtype := _plain_name(value.dtype)):
            return ["objects", value.shape, self._pack_all(value.reshape(-1).astype(object), depth)]
        offset, size = self._blob_bytes, (value.nbytes + ALIGNMENT - 1) & -ALIGNMENT
        self._blob_bytes = end = offset + size
        if end <= _COPIED_BYTES:
            self._blobs.append(value.tobytes().ljust(size, b"\0"))
        elif end <= MAX_FRAME:
            self._blobs += np.ascontiguousarray(value).reshape(-1).view(np.uint8).data, bytes(size - value.nbytes)
        else:
            raise TooLarge
        return ["array", dtype, value.shape, offset]


class Decoder:
    """Unpacks the values in one frame's message. `resolve` builds whatever the encoder exported."""

    def __init__(self, frame: Frame, resolve: Callable[..., Any], message_type: Any = Any) -> None:
        if type(frame) is LargeFrame:
            frame = whole(frame)
        end = 4 + int.from_bytes(frame[:4], "little")
        if end > MAX_MESSAGE + 4:
            raise TooLarge
        self.message: Any = _decoder_for(message_type)(frame[4:end])
        self.mutables: list[Any] = []
        self.arrays: list[Array] = []  # views of the frame, among them those inside tensors and tables
        self.known: dict[int, Any] = {}
        self.read_only = False
        self._frame, self._resolve = frame, resolve
        self._blobs_start = end + -end % ALIGNMENT
        self._unclaimed = len(frame) - self._blobs_start

    def unpack(self, packed: Packed) -> Any:
        if type(packed) is not list:
            if type(packed) not in _SCALARS and type(packed) is not int:
                raise ValueError("not a packed value")
            return packed
        tag = packed[0]
        if tag == "array":
            self.mutables.append(array := self._view(packed))
            return array
        if tag == "handle":
            return self._resolve(*packed)
        if not _is_mutable(tag):
            return self._build(tag, packed)
        index = len(self.mutables)
        self.mutables.append(None)
        self.mutables[index] = value = self._build(tag, packed)
        return value

    def unpack_parts(self, parts: list[Packed]) -> list[Any]:
        count, read_only, self.read_only = len(self.mutables), self.read_only, False
        values = self._unpack_all(parts)
        del self.mutables[count:]
        self.read_only = read_only
        return values

    def _build(self, tag: str, packed: Packed) -> Any:
        match tag:
            case "float64":
                return np.float64(float(packed[1]))
            case "tuple":
                _, items, fields = packed
                values = map(self.unpack, items)
                return _named_tuple(fields)(*values) if fields else tuple(values)
            case "dict":
                _, keys, items = packed
                return (FrozenDict if self.read_only else dict)(zip(self._unpack_all(keys), self._unpack_all(items)))
            case "list":
                return FrozenList(self._unpack_all(packed[1])) if self.read_only else self._unpack_all(packed[1])
            case "scalar":
                array = packed[1]
                return (self._view(array) if array[0] == "array" else self._build("objects", array))[()]
            case "set" | "frozenset":
                return (frozenset if self.read_only or tag == "frozenset" else set)(self._unpack_all(packed[1]))
            case "objects":
                _, shape, items = packed
                _check_shape(shape)
                array = np.fromiter(self._unpack_all(items), object).reshape(shape)
                array.flags.writeable = not self.read_only
                return array
            case "int":
                return int(packed[1], 16)
            case "known" if self.known:
                return self.known.pop(packed[1])
            case "linked":
                return self._resolve(*self.unpack_parts(packed[1]))
        codec, parts = codec_tagged(tag), self.unpack_parts(packed[1:])
        return codec.build(*parts) if codec and codec.build else self._resolve(tag, *parts)

    def _unpack_all(self, items: list[Packed]) -> list[Any]:
        return [item if type(item) in _SCALARS else self.unpack(item) for item in items]

    def _view(self, packed: Packed) -> Array:
        _, dtype, shape, offset = packed
        if offset < 0:
            raise ValueError("not in the frame")
        array: Array = np.ndarray(shape, _plain_dtype(dtype), self._frame, self._blobs_start + offset)
        if not (size := array.nbytes):
            _check_shape(shape)
        self._unclaimed -= size
        if self._unclaimed < 0:  # the same bytes, many times over
            raise TooLarge
        self.arrays.append(array)
        if self.read_only:
            array.flags.writeable = False
        return array


@functools.cache
def _decoder_for(message_type: Any) -> Callable[[Frame], Any]:
    return msgspec.msgpack.Decoder(message_type).decode


@functools.lru_cache(maxsize=128)
def _is_mutable(tag: str) -> bool:
    codec = codec_tagged(tag)
    return tag in ("objects", "linked") or bool(codec and codec.overwrite)


def _check_shape(shape: list[int]) -> None:
    if shape and min(shape) < 1 and (min(shape) < 0 or math.prod(n or 1 for n in shape) > MAX_FRAME):
        raise TooLarge  # no bytes back an empty array's other axes


@functools.lru_cache(maxsize=64)
def _plain_name(dtype: np.dtype[Any]) -> str:
    """Empty unless an array of this type is all in its bytes."""
    return dtype.str if dtype.kind in _ARRAY_KINDS else ""


@functools.lru_cache(maxsize=64)
def _plain_dtype(name: str) -> np.dtype[Any]:
    dtype = np.dtype(str(name))
    if dtype.kind not in _ARRAY_KINDS or not dtype.itemsize:
        raise ValueError("not an array of plain data")
    return dtype


@functools.lru_cache(maxsize=64)
def _fields_of(kind: type) -> list[str]:
    return list(getattr(kind, "_fields", None) or getattr(kind, "__match_args__", ()))


def _named_tuple(fields: list[str]) -> Any:
    return collections.namedtuple("Result", fields[:256], rename=True)
