"""Values as bytes. Only the types in `codecs` are rebuilt, so decoding a hostile frame runs none of the sender's code.

A frame is the length of a msgpack message, the message, then the bytes of the arrays that the message points to.
In a packed value, scalars stand for themselves and everything else is a list that starts with a tag.
"""

import builtins
import collections
import functools
import math
import operator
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
_name_of = functools.lru_cache(maxsize=64)(operator.attrgetter("str"))  # of a dtype, which formats it anew each time
_encode = msgspec.msgpack.Encoder().encode
_decoder_for = functools.cache(msgspec.msgpack.Decoder)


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
        self._blob_bytes = 0
        self._room = MAX_FRAME

    def frame(self, message: Any) -> Frame:
        head = _encode(message)
        if len(head) > min(MAX_MESSAGE, self._room):
            raise TooLarge
        start = [len(head).to_bytes(4, "little"), head, bytes(-(len(head) + 4) % ALIGNMENT)]
        if self._blob_bytes > _COPIED_BYTES:
            return LargeFrame(b"".join(start), self._blobs)
        return bytearray().join([*start, *self._blobs])

    def pack(self, value: Any, depth: int = 0) -> Packed:
        kind: Any = type(value)
        if kind in _SCALARS:
            return value
        if kind is int:
            return value if value.bit_length() < 64 else ["int", hex(value)]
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
                fields = getattr(type(value), "_fields", None) or getattr(type(value), "__match_args__", ())
                return [tag, self._pack_all(value, depth), list(fields)]
            case "scalar":
                return [tag, self._pack_array(np.asarray(value), depth)]
            case "dict":
                return [tag, self._pack_all(value.keys(), depth), self._pack_all(value.values(), depth)]
            case "float" | "int" | "str":  # a subclass loses its methods, so one that equals everything no longer does
                return self.pack(getattr(getattr(builtins, tag), f"__{tag}__")(value))
        return [tag, self._pack_all(value, depth)]

    def _pack_all(self, values: Any, depth: int) -> list[Packed]:
        self._spend(len(values))
        return [value if type(value) in _SCALARS else self.pack(value, depth + 1) for value in values]

    def _pack_array(self, value: Array, depth: int) -> Packed:
        dtype, size, offset = value.dtype, value.nbytes, self._blob_bytes
        if dtype.kind not in _ARRAY_KINDS:
            return ["objects", value.shape, self._pack_all(value.reshape(-1).astype(object), depth)]
        self._spend(size + ALIGNMENT)
        content = value.tobytes() if size < 2**16 else np.ascontiguousarray(value).reshape(-1).view(np.uint8).data
        padding = -size % ALIGNMENT
        self._blobs += (content, bytes(padding))
        self._blob_bytes += size + padding
        return ["array", _name_of(dtype), value.shape, offset]

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLarge


class Decoder:
    """Unpacks the values in one frame's message. `resolve` builds whatever the encoder exported."""

    def __init__(self, frame: Frame, resolve: Callable[..., Any], message_type: Any = Any) -> None:
        frame = whole(frame)
        size = int.from_bytes(frame[:4], "little")
        if size > MAX_MESSAGE:
            raise TooLarge
        self.message: Any = _decoder_for(message_type).decode(memoryview(frame)[4 : 4 + size])
        self.mutables: list[Any] = []
        self.arrays: list[Array] = []  # views of the frame, among them those inside tensors and tables
        self.known: dict[int, Any] = {}
        self.read_only = False
        self._frame, self._resolve = frame, resolve
        self._blobs_start = 4 + size + -(size + 4) % ALIGNMENT
        self._unclaimed = len(frame) - self._blobs_start

    def unpack(self, packed: Packed) -> Any:
        if type(packed) is not list:
            if type(packed) not in _SCALARS and type(packed) is not int:
                raise ValueError("not a packed value")
            return packed
        tag = packed[0]
        if tag == "handle":
            return self._resolve(*packed)
        if tag == "array":
            self.mutables.append(array := self._view(*packed[1:]))
            return array
        codec = codec_tagged(tag)
        if tag in ("objects", "linked") or (codec and codec.overwrite):
            index = len(self.mutables)
            self.mutables.append(None)
            self.mutables[index] = value = self._build(packed)
            return value
        return self._build(packed)

    def unpack_parts(self, parts: list[Packed]) -> list[Any]:
        count, read_only, self.read_only = len(self.mutables), self.read_only, False
        values = self._unpack_all(parts)
        del self.mutables[count:]
        self.read_only = read_only
        return values

    def _build(self, packed: Packed) -> Any:
        match packed:
            case ["tuple", items, fields]:
                values = self._unpack_all(items)
                return _named_tuple(fields)(*values) if fields else tuple(values)
            case ["list", items]:
                return FrozenList(self._unpack_all(items)) if self.read_only else self._unpack_all(items)
            case ["dict", keys, items]:
                return (FrozenDict if self.read_only else dict)(zip(self._unpack_all(keys), self._unpack_all(items)))
            case ["scalar", ["array", dtype, shape, offset]]:
                return self._view(dtype, shape, offset)[()]
            case ["scalar", objects]:  # a record
                return self._build(objects)[()]
            case ["set" | "frozenset" as tag, items]:
                return (frozenset if self.read_only or tag == "frozenset" else set)(self._unpack_all(items))
            case ["objects", shape, items]:
                _check_shape(shape)
                return self._finish_array(np.fromiter(self._unpack_all(items), object).reshape(shape))
            case ["int", digits]:
                return int(digits, 16)
            case ["known", index] if self.known:
                return self.known.pop(index)
            case ["linked", parts]:
                return self._resolve(*self.unpack_parts(parts))
        codec, parts = codec_tagged(packed[0]), self.unpack_parts(packed[1:])
        return codec.build(*parts) if codec and codec.build else self._resolve(packed[0], *parts)

    def _unpack_all(self, items: list[Packed]) -> list[Any]:
        return [item if type(item) is float else self.unpack(item) for item in items]

    def _view(self, dtype: str, shape: list[int], offset: int) -> Array:
        _check_shape(shape)
        array: Array = np.ndarray(shape, _plain_dtype(str(dtype)), self._frame, self._blobs_start + max(offset, 0))
        self._unclaimed -= array.nbytes
        if self._unclaimed < 0:  # the same bytes, many times over
            raise TooLarge
        self.arrays.append(array)
        return self._finish_array(array)

    def _finish_array(self, array: Array) -> Array:
        if self.read_only:
            array.flags.writeable = False
        return array


def _check_shape(shape: list[int]) -> None:
    if shape and min(shape) < 1 and (min(shape) < 0 or math.prod(n or 1 for n in shape) > MAX_FRAME):
        raise TooLarge  # no bytes back an empty array's other axes


@functools.lru_cache(maxsize=64)
def _plain_dtype(name: str) -> np.dtype[Any]:
    dtype = np.dtype(name)
    if dtype.kind not in _ARRAY_KINDS or not dtype.itemsize:
        raise ValueError("not an array of plain data")
    return dtype


def _named_tuple(fields: list[str]) -> Any:
    return collections.namedtuple("Result", fields[:256], rename=True)
