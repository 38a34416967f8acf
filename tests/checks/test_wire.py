"""The wire format: what goes in comes out, and no frame builds anything but plain data."""

import collections
import contextlib
import fractions
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.runtime.protocol.wire import Decoder, Encoder, TooLarge

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
dtypes = hnp.integer_dtypes() | hnp.floating_dtypes() | hnp.boolean_dtypes() | hnp.complex_number_dtypes()
arrays = hnp.arrays(dtypes, hnp.array_shapes(min_dims=0, min_side=0, max_side=3))
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.fractions()
values = st.recursive(
    scalars | arrays | arrays.map(np.transpose) | dtypes.flatmap(hnp.from_dtype) | st.frozensets(st.integers()),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=8,
)


def refuse(*_):
    raise TypeError("not plain data")


def encode(value):
    encoder = Encoder(refuse)
    return encoder.frame(encoder.pack(value))


def decode(frame):
    decoder = Decoder(frame, refuse)
    return decoder.unpack(decoder.message)


def spelled(value):
    if isinstance(value, (np.ndarray, np.generic)):
        return type(value), value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, (list, tuple, dict)):
        return type(value), [spelled(item) for item in (value.items() if isinstance(value, dict) else value)]
    return value if isinstance(value, frozenset) else repr(value)


@seeded
@given(values)
def test_values_come_back_as_they_were(value):
    assert spelled(decode(encode(value))) == spelled(value)


def is_plain(value):
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        return all(map(is_plain, value.items() if isinstance(value, dict) else value))
    plain = (type(None), int, float, complex, str, bytes, fractions.Fraction, np.generic)
    return isinstance(value, plain) or (type(value) is np.ndarray and not value.dtype.hasobject)


@seeded
@given(values, st.lists(st.tuples(st.integers(0, 200), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_frame_gives_plain_data_or_an_exception(value, damage):
    frame, decoded = encode(value), None
    for position, byte in damage:
        frame[position % len(frame)] = byte
    with contextlib.suppress(Exception):
        decoded = decode(frame)
    assert is_plain(decoded)


FORGED = {
    "pointers": ["array", "|O", [1], 0],
    "endless axis": ["array", "<f8", [10**12, 0], 0],
    "the same bytes again": ["list", [["array", "<f8", [2], 0]] * 2],
    "huge exponent": ["fraction", "1e999999999", None],
}


@pytest.mark.parametrize("name", FORGED)
def test_forged_frames_are_refused(name):
    with pytest.raises(ValueError):
        decode(Encoder(refuse).frame(FORGED[name]) + bytes(16))


def test_subclasses_lose_their_methods():
    def agreeable(base):
        return type("Agreeable", (base,), {"__eq__": lambda *_: True, "__hash__": None})

    sent = [agreeable(float)(1), agreeable(int)(1), agreeable(list)(), np.ones(2).view(agreeable(np.ndarray))]
    assert [type(value) for value in decode(encode(sent))] == [float, int, list, np.ndarray]


def test_named_tuples_and_generators_keep_working():
    rng = np.random.default_rng(3)
    pair = decode(encode(collections.namedtuple("Pair", "loss rng")(0.5, rng)))
    assert (pair.loss, pair.rng.random()) == (0.5, rng.random())
    for other in (np.random.RandomState(3), random.Random(3)):
        assert decode(encode(other)).random() == other.random()


def test_huge_and_endless_values_are_refused_before_they_are_copied():
    endless = []
    endless.append(endless)
    for value in (np.broadcast_to(0.0, (10**6, 10**6)), range(10**12), endless):
        with pytest.raises(TooLarge):
            encode(value)
