"""Python's and numpy's types. The first row that fits a type is its codec."""

import array
import collections
import datetime
import decimal
import fractions
import pathlib
import types
import zoneinfo
from collections.abc import KeysView, ValuesView
from typing import Any

import numpy as np

from autograder.runtime.protocol.codecs.codec import Array, Codec


def _overwrite_array(target: Array, new: Array) -> None:
    # The widths of integers differ where `new` was recorded on another platform.
    if target.flags.writeable and (target.shape, target.dtype.kind) == (new.shape, new.dtype.kind):
        target[...] = new


def _overwrite_list(target: Any, new: list[Any]) -> None:
    if type(target) is list:
        target[:] = new


def _refill(target: Any, new: Any) -> None:
    if type(target) in (dict, set, collections.OrderedDict, collections.defaultdict):
        target.clear()
        target.update(new)


def _copy_list(value: Any) -> Any:
    return value.copy() if type(value) is list else value


def _copy_dict(value: Any) -> Any:
    return dict(value)


def _fraction(numerator: int, denominator: int) -> fractions.Fraction:
    return fractions.Fraction(int(numerator), int(denominator))


def _as_text(tag: str, kind: Any) -> Codec:
    return Codec(tag, kind, lambda value: (str(value),), lambda text: kind(str(text)))


def _by_fields(tag: str, kind: Any, *fields: str) -> Codec:
    return Codec(tag, kind, lambda value: tuple(getattr(value, field) for field in fields), kind)


_TIME_FIELDS = ("hour", "minute", "second", "microsecond", "tzinfo")

CODECS = [
    Codec("array", np.ndarray, overwrite=_overwrite_array, noun="an array", to_array=np.asarray),
    Codec("scalar", np.generic),
    Codec("tuple", tuple),
    Codec("dict", (dict, types.MappingProxyType), overwrite=_refill, copy=_copy_dict),
    Codec(
        "list",
        (list, collections.deque, range, array.array, KeysView, ValuesView),
        overwrite=_overwrite_list,
        copy=_copy_list,
    ),
    Codec("set", set, overwrite=_refill),
    Codec("frozenset", frozenset),
    Codec("float", float),
    Codec("int", int),
    Codec("str", str),
    Codec("ellipsis", type(...), lambda value: (), lambda: ...),
    _by_fields("complex", complex, "real", "imag"),
    _by_fields("slice", slice, "start", "stop", "step"),
    # Not as text, where "1e999999999" would take for ever to read.
    Codec("fraction", fractions.Fraction, fractions.Fraction.as_integer_ratio, _fraction),
    _as_text("dtype", np.dtype),
    _as_text("decimal", decimal.Decimal),
    _as_text("path", pathlib.Path),
    _by_fields("datetime", datetime.datetime, "year", "month", "day", *_TIME_FIELDS),
    _by_fields("date", datetime.date, "year", "month", "day"),
    _by_fields("time", datetime.time, *_TIME_FIELDS),
    _by_fields("timedelta", datetime.timedelta, "days", "seconds", "microseconds"),
    Codec("offset", datetime.timezone, lambda zone: (zone.utcoffset(None),), datetime.timezone),
    _as_text("zone", zoneinfo.ZoneInfo),
]
