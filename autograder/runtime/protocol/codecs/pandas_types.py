"""pandas' types, with their labels and dtypes."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.runtime.protocol.codecs.codec import MAX_ITEMS, Array, Codec


def _values(column: Any) -> Any:
    """Of a series or an index: a numpy array, or one of pandas' own."""
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _dtype_named(name: str) -> Any:
    if "dateutil/" in name:  # pandas would read the rest as a path
        raise ValueError("not a dtype")
    return pd.api.types.pandas_dtype(name)


def _split_extension(values: Any) -> tuple[Any, ...]:
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        return values.tz_convert(None).to_numpy(), str(values.dtype)
    return np.asarray(values.astype(object)), str(values.dtype)


def _build_extension(values: Array, name: str) -> Any:
    dtype = _dtype_named(name)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return pd.array(values).tz_localize("UTC").tz_convert(dtype.tz)
    return pd.array(values, dtype=object if name == "str" and isinstance(dtype, np.dtype) else dtype)  # before pandas 3


def _split_index(index: Any) -> tuple[Any, ...]:
    has_steps = isinstance(index, (pd.DatetimeIndex, pd.TimedeltaIndex))
    return _values(index), index.name, index.freqstr if has_steps else None


def _build_index(values: Any, name: Any, frequency: str | None) -> Any:
    index = pd.Index(values, dtype=values.dtype, name=name, copy=True, tupleize_cols=False)
    return type(index)(index, freq=frequency) if frequency else index


def _build_range(start: int, stop: int, step: int, name: Any) -> Any:
    if len(range(start, stop, step)) > MAX_ITEMS:
        raise ValueError("too many labels")
    return pd.RangeIndex(start, stop, step, name=name)


def _build_series(values: Any, index: Any, name: Any) -> Any:
    return pd.Series(values, index=index, dtype=values.dtype, name=name, copy=False)


def _split_frame(frame: Any) -> tuple[Any, ...]:
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy().T, frame.index, frame.columns  # far quicker for a wide table
    return [_values(column) for _, column in frame.items()], frame.index, frame.columns


def _build_frame(values: Any, index: Any, columns: Any) -> Any:
    if isinstance(values, np.ndarray):
        return pd.DataFrame(values.T, index=index, columns=columns, copy=False)
    rows = pd.RangeIndex(len(index))
    frame = pd.DataFrame({number: _build_series(column, rows, None) for number, column in enumerate(values)}, rows)
    frame.index, frame.columns = index, columns
    return frame


def _to_array(values: Any) -> Array:
    dtypes = list(values.dtypes) if isinstance(values, pd.DataFrame) else [values.dtype]
    is_plain = len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) and dtypes[0].kind not in "OmM"
    if is_plain:
        return np.asarray(values)
    if all(map(pd.api.types.is_numeric_dtype, dtypes)):
        return np.asarray(values.astype(float))
    objects = np.asarray(values.astype(object))
    return np.where(pd.isna(objects), None, objects)  # type: ignore[call-overload, no-any-return]


def _labels(index: Any) -> list[Any]:
    if isinstance(index, pd.MultiIndex):
        return list(zip(*(_labels(index.get_level_values(level)) for level in range(index.nlevels))))
    return [None if is_missing else label for label, is_missing in zip(index, index.isna())]


def _split_timestamp(time: Any) -> tuple[Any, ...]:
    return time.to_datetime64(), time.tzinfo


def _build_timestamp(time: Any, zone: Any) -> Any:
    return pd.Timestamp(time, tz="UTC").tz_convert(zone) if zone else pd.Timestamp(time)


CODECS = [
    Codec(
        "pandas.frame",
        pd.DataFrame,
        _split_frame,
        _build_frame,
        overwrite=pd.DataFrame.__init__,
        copy=pd.DataFrame.copy,
        noun="a DataFrame",
        to_array=_to_array,
        labels=lambda frame: {"columns": _labels(frame.columns), "index": _labels(frame.index)},
        columns=lambda frame: list(frame.items()),
    ),
    Codec(
        "pandas.series",
        pd.Series,
        lambda series: (_values(series), series.index, series.name),
        _build_series,
        overwrite=pd.Series.__init__,
        copy=pd.Series.copy,
        noun="a Series",
        to_array=_to_array,
        labels=lambda series: {"index": _labels(series.index)},
    ),
    Codec(
        "pandas.range",
        pd.RangeIndex,
        lambda index: (index.start, index.stop, index.step, index.name),
        _build_range,
        noun="an Index",
        to_array=_to_array,
    ),
    Codec(
        "pandas.levels",
        pd.MultiIndex,
        lambda index: (list(index.levels), list(index.codes), list(index.names)),
        lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names, verify_integrity=True),
        noun="a MultiIndex",
        to_array=lambda index: np.fromiter(_labels(index), object),
    ),
    Codec("pandas.index", pd.Index, _split_index, _build_index, noun="an Index", to_array=_to_array),
    Codec(
        "pandas.categorical",
        pd.Categorical,
        lambda values: (values.codes, values.dtype),
        lambda codes, dtype: pd.Categorical.from_codes(codes, dtype=dtype),
        noun="a Categorical",
        to_array=_to_array,
    ),
    Codec(
        "pandas.array",
        pd.api.extensions.ExtensionArray,
        _split_extension,
        _build_extension,
        noun="an array",
        to_array=_to_array,
    ),
    Codec(
        "pandas.categories", pd.CategoricalDtype, lambda dtype: (dtype.categories, dtype.ordered), pd.CategoricalDtype
    ),
    Codec("pandas.dtype", pd.api.extensions.ExtensionDtype, lambda dtype: (str(dtype),), _dtype_named),
    Codec("pandas.na", type(pd.NA), lambda value: (), lambda: pd.NA),
    Codec("pandas.nat", type(pd.NaT), lambda value: (), lambda: pd.NaT),
    Codec("pandas.timestamp", pd.Timestamp, _split_timestamp, _build_timestamp),
    Codec("pandas.timedelta", pd.Timedelta, lambda span: (span.to_timedelta64(),), pd.Timedelta),
    Codec(
        "pandas.period",
        pd.Period,
        lambda period: (period.ordinal, period.freqstr),
        lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency),
    ),
    Codec("pandas.interval", pd.Interval, lambda span: (span.left, span.right, span.closed), pd.Interval),
]
