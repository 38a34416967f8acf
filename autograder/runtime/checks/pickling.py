"""Packs what a case came to, for the way back from its fork. Pictures are closures, hence cloudpickle."""

import contextlib
import dataclasses
import io
import pickle
import traceback
from typing import Any

import cloudpickle  # type: ignore[import-untyped,unused-ignore]

from autograder.runtime.checks.proxy.handles import Handle

loads = pickle.loads


def dumps(value: object) -> bytes:
    """A check can hold anything, so an attribute of an outcome or an error that cannot be pickled is left out."""
    try:
        return _round_trip(value, is_careful=False)
    except Exception:
        return _round_trip(value, is_careful=True)


def _round_trip(value: object, is_careful: bool) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer, is_careful).dump(value)
    loads(buffer.getvalue())
    return buffer.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, is_careful: bool) -> None:
        super().__init__(file)
        self._is_careful = is_careful

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, (Handle, contextlib.ExitStack)):  # they end with the case
            return _nothing, ()
        if issubclass(kind, BaseException):
            state = {**vars(value), "args": value.args, "places": places_of(value)}
            return _new_error, (kind, self._portable(state))
        if self._is_careful and dataclasses.is_dataclass(kind):
            return _new_record, (kind, self._portable(vars(value)))
        return super().reducer_override(value)

    def _portable(self, state: dict[str, Any]) -> dict[str, Any]:
        if not self._is_careful:
            return state
        return {name: value if _can_cross(value) else _empty_like(value) for name, value in state.items()}


def places_of(error: BaseException | None) -> list[tuple[str, int]]:
    """The files and lines that an error and its causes passed through. It keeps these when it is pickled."""
    places: list[tuple[str, int]] = []
    while error:
        places += vars(error).get("places", [])
        places += [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        error = error.__cause__
    return places


def _can_cross(value: object) -> bool:
    try:
        dumps(value)
    except Exception:
        return False
    return True


def _empty_like(value: object) -> object:
    return type(value)() if type(value) in (list, tuple, dict, set) else None


def _nothing() -> None:
    return None


def _new_error(kind: type[BaseException], state: dict[str, Any]) -> BaseException:
    """Without the constructor, whose parameters need not match `args`."""
    builtin = next(base for base in (kind, *_solid_bases(kind)) if base.__module__ == "builtins")
    error = builtin.__new__(kind)
    error.args = state.pop("args")
    vars(error).update(state)
    return error


def _solid_bases(kind: Any) -> list[Any]:
    return [kind.__base__, *_solid_bases(kind.__base__)] if kind.__base__ else []


def _new_record(kind: Any, state: dict[str, Any]) -> Any:
    record = object.__new__(kind)
    vars(record).update(state)
    return record
