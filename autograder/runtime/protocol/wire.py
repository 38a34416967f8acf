"""Values as bytes. Only plain data is rebuilt, so decoding a hostile frame runs none of the sender's code.

A frame is the length of a msgpack tree, the tree, then the arrays' bytes in the order that the tree mentions them.
In the tree, scalars stand for themselves and everything else is a list that starts with a tag.
"""

import array
import builtins
import collections
import decimal
import fractions
import functools
import math
import operator
import pathlib
import random
import types
from collections.abc import Callable, KeysView, ValuesView
from typing import Any, NoReturn, cast

import msgspec
import numpy as np

from autograder.runtime.protocol.channel import MAX_FRAME, Frame

Packed = Any  # a scalar, or a list that starts with a tag

MAX_TREE = 16 * 2**20  # Python objects take far more memory than their encoding
MAX_DEPTH = 100
ALIGNMENT = 16

_SCALARS = {type(None), bool, float, str, bytes}
_TAGS: dict[str, Any] = {  # the first that fits
    "array": np.ndarray,
    "scalar": np.generic,
    "tuple": tuple,
    "dict": (dict, types.MappingProxyType),
    "list": (list, collections.deque, range, array.array, KeysView, ValuesView),
    **{kind.__name__: kind for kind in (set, frozenset, float, int, str, complex, slice, type(...))},
    "dtype": np.dtype,
    "fraction": fractions.Fraction,
    "decimal": decimal.Decimal,
    "path": pathlib.Path,
}
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_MUTABLE = {"array", "objects", "list", "set", "dict", "random"}
_BIT_GENERATORS = {name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")}
_ARRAY_KINDS = "biufcSUmM"
_name_of = functools.lru_cache(maxsize=64)(operator.attrgetter("str"))  # of a dtype, which formats it anew each time
_encode = msgspec.msgpack.Encoder().encode
_decoder_for = functools.cache(msgspec.msgpack.Decoder)


class TooLarge(ValueError):
    def __init__(self) -> None:
        limits = f"{MAX_FRAME >> 20} MB, of which {MAX_TREE >> 20} MB outside arrays"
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


@functools.lru_cache(maxsize=256)
def _tag_of(kind: Any) -> str:
    if kind in GENERATORS:
        return "random"
    return next((tag for tag, bases in _TAGS.items() if issubclass(kind, bases)), "object")


class Encoder:
    """Packs values into one frame. `export` gives the tree for anything that is not plain data."""

    def __init__(self, export: Callable[[Any], Any], stand_ins: dict[int, Any] | None = None) -> None:
        self.mutables: list[Any] = []  # in the same order as the decoder's
        self.known: dict[int, int] = {}  # arrays that the receiver already holds: id -> index in its mutables
        self._export, self._stand_ins = export, stand_ins or {}
        self._blobs: list[Any] = []
        self._room = MAX_FRAME

    def frame(self, message: Any) -> Frame:
        head = _encode(message)
        if len(head) > min(MAX_TREE, self._room):
            raise TooLarge
        padding = bytes(-(len(head) + 4) % ALIGNMENT)
        return bytearray().join([len(head).to_bytes(4, "little"), head, padding, *self._blobs])

    def pack(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind is int:
            return value if value.bit_length() < 64 else ["int", hex(value)]
        if depth > MAX_DEPTH:
            raise TooLarge
        tag = _tag_of(cast(Any, kind))
        if self.known and tag == "array" and id(value) in self.known:
            return ["known", self.known.pop(id(value))]
        if tag in _MUTABLE:
            self.mutables.append(value)
            value = self._stand_ins.get(id(value), value) if self._stand_ins else value
        match tag:
            case "array":
                return self._pack_array(np.asarray(value), depth)
            case "object":
                exported = self._export(value)
                return self.pack(exported.value, depth + 1) if type(exported) is Instead else exported
            case "tuple":
                return [tag, self._pack_all(value, depth), list(getattr(kind, "_fields", ()))]
            case "scalar":
                return [tag, self._pack_array(np.asarray(value), depth)]
            case "dict":
                return [tag, self._pack_all(value.keys(), depth), self._pack_all(value.values(), depth)]
            case "list" | "set" | "frozenset":
                return [tag, self._pack_all(value, depth)]
            case "random":
                return [tag, GENERATORS.index(kind), self.pack(random_state(value), depth + 1)]
            case "float" | "int" | "str":  # a subclass loses its methods, so one that equals everything no longer does
                return self.pack(getattr(getattr(builtins, tag), f"__{tag}__")(value))
            case "complex" | "slice":
                parts = (value.real, value.imag) if tag == "complex" else (value.start, value.stop, value.step)
                return [tag, self._pack_all(parts, depth)]
        return [tag, str(value)]

    def _pack_all(self, values: Any, depth: int) -> list[Any]:
        self._spend(len(values))
        return [value if type(value) in _SCALARS else self.pack(value, depth + 1) for value in values]

    def _pack_array(self, value: np.ndarray[Any, Any], depth: int) -> Any:
        dtype, size = value.dtype, value.nbytes
        if dtype.kind not in _ARRAY_KINDS:
            return ["objects", value.shape, self._pack_all(value.reshape(-1).astype(object), depth)]
        self._spend(size + ALIGNMENT)
        content = value.tobytes() if size < 2**16 else np.ascontiguousarray(value).reshape(-1).view(np.uint8)
        self._blobs += (content, bytes(-size % ALIGNMENT))
        return ["array", _name_of(dtype), value.shape]

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLarge


class Decoder:
    """Unpacks one frame's values, in the order they were packed. `resolve` builds whatever the encoder exported."""

    def __init__(self, frame: Frame, resolve: Callable[..., Any], message_type: Any = Any) -> None:
        size = int.from_bytes(frame[:4], "little")
        if size > MAX_TREE:
            raise TooLarge
        self.message: Any = _decoder_for(message_type).decode(memoryview(frame)[4 : 4 + size])
        self.tree = self.message
        self.mutables: list[Any] = []
        self.known: dict[int, Any] = {}
        self.read_only = False
        self._frame, self._resolve = frame, resolve
        self._offset = 4 + size + -(size + 4) % ALIGNMENT

    def unpack(self, tree: Any) -> Any:
        if type(tree) is not list:
            if type(tree) not in _SCALARS and type(tree) is not int:
                raise ValueError("not a packed value")
            return tree
        tag = tree[0]
        if tag == "handle":
            return self._resolve(*tree)
        if tag in _MUTABLE:
            index = len(self.mutables)
            self.mutables.append(None)
            self.mutables[index] = value = self._unpack_mutable(*tree)
            return value
        match tree:
            case ["tuple", items, fields]:
                values = self._unpack_all(items)
                return _named_tuple(fields)(*values) if fields else tuple(values)
            case ["scalar", packed]:
                return self._unpack_mutable(*packed)[()]
            case ["known", index]:
                return self.known.pop(index) if self.known else self._resolve(tag, index)
            case ["int", digits]:
                return int(digits, 16)
            case ["complex" | "slice", items]:
                return getattr(builtins, tag)(*self._unpack_all(items))
            case ["frozenset", items]:
                return frozenset(self._unpack_all(items))
            case ["ellipsis", _]:
                return Ellipsis
            case ["fraction", str(text)]:
                return fractions.Fraction(*(int(part) for part in text.split("/")))  # no exponents: 1e999999999
            case ["dtype" | "decimal" | "path", str(text)]:
                return _TAGS[tag](text)
        return self._resolve(*tree)

    def _unpack_all(self, items: list[Any]) -> list[Any]:
        return [item if type(item) is float else self.unpack(item) for item in items]

    def _unpack_mutable(self, tag: str, first: Any, second: Any = None) -> Any:
        if tag == "list":
            return FrozenList(self._unpack_all(first)) if self.read_only else self._unpack_all(first)
        if tag == "set":
            return (frozenset if self.read_only else set)(self._unpack_all(first))
        if tag == "dict":
            return (FrozenDict if self.read_only else dict)(zip(self._unpack_all(first), self._unpack_all(second)))
        if tag == "random":
            state = self.unpack(second)
            kind: Any = GENERATORS[first]
            generator = kind(0 if kind is random.Random else _BIT_GENERATORS[state["bit_generator"]](0))
            set_random_state(generator, state)
            return generator
        shape = first if tag == "objects" else second
        if shape and min(shape) < 1 and (min(shape) < 0 or math.prod(n or 1 for n in shape) > MAX_FRAME):
            raise TooLarge  # no bytes back an empty array's other axes
        if tag == "objects":
            value = np.fromiter(self._unpack_all(second), object).reshape(shape)
        else:
            value = np.ndarray(shape, _plain_dtype(str(first)), self._frame, self._offset)
            self._offset += value.nbytes + -value.nbytes % ALIGNMENT
        if self.read_only:
            value.flags.writeable = False
        return value


@functools.lru_cache(maxsize=64)
def _plain_dtype(name: str) -> np.dtype[Any]:
    dtype = np.dtype(name)
    if dtype.kind not in _ARRAY_KINDS or not dtype.itemsize:
        raise ValueError("not an array of plain data")
    return dtype


def _named_tuple(fields: list[str]) -> Any:
    return collections.namedtuple("Result", fields[:256], rename=True)


def random_state(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    is_legacy = isinstance(generator, np.random.RandomState)
    return generator.get_state(legacy=False) if is_legacy else generator.bit_generator.state


def set_random_state(generator: Any, state: Any) -> None:
    if isinstance(generator, random.Random):
        return generator.setstate(state)
    # numpy trusts these positions, and would read outside its buffers.
    if not (0 <= state["state"].get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4):
        raise ValueError("not a generator's state")
    if isinstance(generator, np.random.RandomState):
        generator.set_state(state)
    else:
        generator.bit_generator.state = state
