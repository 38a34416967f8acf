"""One message from a check: how each value in it, and in its reply, crosses."""

import io
import itertools
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.checks.proxy.handles import Handle, new_handle
from autograder.runtime.checks.proxy.imports import ImportedName
from autograder.runtime.checks.proxy.method_calls import Method
from autograder.runtime.checks.rng import StableGenerator
from autograder.runtime.protocol.codecs import codec_of, libraries_of
from autograder.runtime.protocol.side import TENSOR_TAGS
from autograder.runtime.protocol.wire import Encoder, Instead, Packed
from autograder.runtime.text import printable

if TYPE_CHECKING:
    from autograder.runtime.checks.proxy.link import Link
    from autograder.runtime.checks.proxy.pickling import ObjectPickler

_SHARED_LIBRARIES = ("builtins", "math", "numpy")  # their functions are passed by name
_MAX_ITERATED = 100_000


class Message:
    def __init__(self, link: "Link") -> None:
        self.encoder = Encoder(self._export, None if link._is_student else link._execution.unspoiled)
        self._mutable_counts: list[int] = []  # after each argument
        self._object_positions: list[int] = []  # of the argument that holds each of the pickler's watched objects
        self._link = link
        self._pickler: ObjectPickler | None = None

    @property
    def pickler(self) -> "ObjectPickler":
        if not self._pickler:
            from autograder.runtime.checks.proxy.pickling import ObjectPickler  # few checks need it

            self._pickler = ObjectPickler(self._is_sent_apart, self.encoder.stand_ins, is_remote=self._link._is_student)
        return self._pickler

    def close(self) -> None:
        """Its encoder refers back to it, which would keep large arguments in memory until the next collection."""
        del self.encoder, self._pickler

    def pack_arguments(self, values: Iterable[Any]) -> list[Packed]:
        """Call it again for the keyword arguments."""
        encoder, counts, packed = self.encoder, self._mutable_counts, []
        for value in values:
            packed.append(encoder.pack(value))
            counts.append(len(encoder.mutables))
        return packed

    def position_of_mutable(self, index: int) -> int:
        """That of the argument which holds it. The first value is the function, which is no argument."""
        return sum(count <= index for count in self._mutable_counts) - 1

    def position_of_object(self, index: int) -> int:
        return self._object_positions[index] - 1

    def resolve(self, tag: str, number: int, *parts: Any) -> Any:
        """There is no tag for a pickle here: nothing that the other side sends is ever unpickled."""
        link = self._link
        if tag in TENSOR_TAGS:
            return link._tensors.resolve(tag, number, *parts)
        if tag == "passed":
            return self.pickler.watched[number]
        if number not in link._handles:
            type_name, lineage = parts
            link._handles[number] = new_handle(link, int(number), printable(type_name, 80), lineage[:5000])
        return link._handles[number]

    def _is_sent_apart(self, value: Any) -> bool:
        return (
            issubclass(type(value), (Handle, ImportedName, StableGenerator))
            or id(value) in self._link._write_back.fitted
        )

    def _export(self, value: Any) -> Any:
        link = self._link
        if type(value) is Method:
            return ["handle", value.owner._number, value.name]
        if type(value) is ImportedName:
            return Instead(value._resolve())
        if isinstance(value, Handle):
            if value._link is link:
                return ["handle", value._number]
            if not callable(value):
                raise Unsupported("the student's objects and the reference's cannot be passed to each other")
            return self._callback(value)
        if codec_of(value):
            link._execution.tensor_dtypes.add(str(value.dtype))
            return link._tensors.export(value)
        if id(value) in link._write_back.fitted:
            return Instead(link._write_back.fitted[id(value)])
        if isinstance(value, StableGenerator):
            return Instead(value.independent())
        if isinstance(value, Iterator) and not callable(value) and not isinstance(value, io.IOBase):
            return "iterator", _all_items(value)
        if not callable(value) or _belongs_with_its_data(value):
            return self._pickled(value)
        for library in _SHARED_LIBRARIES:
            if getattr(sys.modules[library], name := str(getattr(value, "__name__", "")), None) is value:
                return "named", f"{library}:{name}"
        return self._callback(value)

    def _pickled(self, value: Any) -> tuple[Any, ...]:
        exported = self.pickler.export(value)
        new = len(self.pickler.watched) - len(self._object_positions)
        self._object_positions += [len(self._mutable_counts)] * new
        return exported

    def _callback(self, function: Any) -> tuple[str, int]:
        self._link._callbacks.append(function)
        return "callback", len(self._link._callbacks) - 1


def _belongs_with_its_data(function: Any) -> bool:
    """Whether it is PyTorch's, as a model is, or a class of estimator. Any other callable stays with the check."""
    if isinstance(function, type):
        return not {"torch", "sklearn"}.isdisjoint(libraries_of(function))
    return "torch" in {*libraries_of(type(function)), str(getattr(function, "__module__", "")).partition(".")[0]}


def _all_items(iterator: Iterator[Any]) -> list[Any]:
    items = list(itertools.islice(iterator, _MAX_ITERATED + 1))
    if len(items) > _MAX_ITERATED:
        raise Unsupported(f"an iterator crosses as all its items, and this one has over {_MAX_ITERATED}; pass a list")
    return items
