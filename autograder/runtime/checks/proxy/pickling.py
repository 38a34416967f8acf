"""Sends a check's own objects, such as models, optimizers, loaders and estimators, to the code that it calls.

They go as pickles, which only the worker loads. What a call changes in them comes back as plain data.
"""

import contextlib
import io
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.protocol.codecs import codec_of, libraries_of

_WATCHED_LIBRARIES = {"torch", "sklearn"}


class ObjectPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the objects of one message.

    What `is_sent_apart` holds for is left to the wire, as arrays and tensors are. `stand_ins` are pickled in place of
    the objects with those ids. With `is_remote`, the receiver cannot import check files, so their code goes along.
    """

    def __init__(self, is_sent_apart: Callable[[Any], bool], stand_ins: dict[int, Any], is_remote: bool) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.watched: list[Any] = []  # whose attributes are written back
        self._is_sent_apart, self._stand_ins, self._is_remote = is_sent_apart, stand_ins, is_remote
        self._parts: dict[int, tuple[int, Any]] = {}  # id -> index and value
        self._file_names: dict[str, str] = {}  # by path
        self._registered = contextlib.ExitStack()

    def export(self, value: Any) -> tuple[Any, ...]:
        self._file.seek(0)
        self._file.truncate()
        self._parts, already = {}, len(self.watched)
        with self._registered, _refusing_failure(value):
            self.dump(value)
            self.dump(self.watched[already:])
        return "pickled", type(value).__name__, [part for _, part in self._parts.values()], self._file.getvalue()

    def persistent_id(self, value: Any) -> int | None:
        if type(value) is str and value in self._file_names:  # code knows its path, which is not for students
            return self._index_of(self._file_names[value])
        codec = codec_of(value)
        is_numbers = type(value) is np.ndarray and value.dtype.kind in "biufc"
        if is_numbers or (codec.may_be_linked if codec else self._is_sent_apart(value) or _is_called_back(value)):
            return self._index_of(value)
        return None

    def _index_of(self, part: Any) -> int:
        return self._parts.setdefault(id(part), (len(self._parts), part))[0]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, (type, types.FunctionType)):
            self._include_if_check_file(sys.modules.get(value.__module__))
        elif _is_watched(value):
            self.watched.append(value)
            if id(value) in self._stand_ins:
                return self._stand_ins[id(value)].__reduce_ex__(self.proto)
        return super().reducer_override(value)

    def _include_if_check_file(self, module: Any) -> None:
        if not _is_check_file(module):
            return
        self._file_names.setdefault(module.__file__, Path(module.__file__).name)
        if self._is_remote and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._registered.callback(cloudpickle.unregister_pickle_by_value, module)


@contextlib.contextmanager
def _refusing_failure(value: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Unsupported(
            f"a {type(value).__name__} cannot be passed to the other process ({error}); pass plain data or a function"
        ) from None


def _is_course_code(module: Any) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__") or ""
    top = getattr(module, "__name__", "").partition(".")[0]
    return bool(file) and top not in sys.stdlib_module_names and top != "autograder" and "-packages" not in file


def _is_check_file(module: Any) -> bool:
    return _is_course_code(module) and "checks" in Path(module.__file__).parts


def _is_called_back(value: Any) -> bool:
    """A check's hook or mock runs in the check, where it can be watched. Only the methods of a class go along."""
    if type(value) is types.FunctionType:
        owner = value.__qualname__.rpartition(".")[0]
        is_method = bool(owner) and not owner.endswith("<locals>")
        return not is_method and _is_check_file(sys.modules.get(value.__module__))
    return callable(value) and "unittest" in libraries_of(type(value))


def _is_watched(value: Any) -> bool:
    """Other libraries' attributes are their private business, which a student's values have no place in."""
    kind = type(value)
    if not isinstance(getattr(value, "__dict__", None), dict) or codec_of(value):
        return False
    is_own = _is_course_code(sys.modules.get(kind.__module__)) or "<locals>" in kind.__qualname__
    return is_own or kind is types.SimpleNamespace or not _WATCHED_LIBRARIES.isdisjoint(libraries_of(kind))
