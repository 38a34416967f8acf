"""Inputs and assertions that several of this assignment's checks share."""

from collections.abc import Mapping

import numpy as np
from course_data import param_shapes

from autograder import assert_at_least, assert_at_most, assert_close, require

DIGITS_TARGET = 0.92


def describe(value):
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of length {len(value)}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


def as_arrays(params, name="params"):
    """Return a student's parameters or gradients as a dict of arrays, once their keys are known to be right."""
    keys = ["W1", "b1", "W2", "b2"]
    require(
        isinstance(params, Mapping),
        f"Expected {name} to be a dict, but got {describe(params)}.",
        hint="Compare your `return` with the docstring.",
    )
    require(set(params) == set(keys), f"Expected {name} to have the keys {keys}, but got {list(params)}.")
    return {key: np.asarray(params[key], dtype=float) for key in keys}


def assert_shapes(params, D, M, K):
    # Compare zeros, so that a wrong shape fails alike whatever was drawn, and can be recognised.
    blanks = {name: np.zeros_like(array) for name, array in params.items()}
    assert_close(blanks, {name: np.zeros(shape) for name, shape in param_shapes(D, M, K).items()}, name="params")


def as_digits_network(params):
    """Return what fit_digits returned as arrays, once it is known to be a network of some width for the digits."""
    params = as_arrays(params)
    assert_shapes(params, 64, params["b1"].size, 10)
    assert_close(
        sum(not np.isfinite(array).all() for array in params.values()),
        0,
        name="the number of arrays in params that hold NaN or infinity",
        hint="Look for a learning rate that is far too large, or a division by a pixel that is always blank.",
    )
    return params


def assert_zero_biases(params):
    for name in ("b1", "b2"):
        assert_close(int(np.count_nonzero(params[name])), 0, name=f"the number of non-zero entries in {name}")


def assert_about_half(share, name, hint):
    assert_at_least(share, 0.45, name=name, hint=hint)
    assert_at_most(share, 0.55, name=name, hint=hint)


def assert_initial_weights(W, name, fan_in, fan_out):
    """W looks uniform within the layer's limit. Each step relies on those before it, so that its hint is the cause.

    With 3,000 weights or more, correct draws miss one of these bounds less than once in a million.
    """
    assert_at_least(
        np.unique(W).size / W.size,
        0.9,
        name=f"the share of distinct values in {name}",
        hint="Your weights repeat. Each needs a real-valued draw of its own, or hidden units start out alike.",
    )
    assert_about_half(
        np.mean(W < 0),
        name=f"the share of negative weights in {name}",
        hint="Your weights are not centred on zero. Check both ends of the range that you draw from.",
    )
    largest = np.abs(W).max()
    assert_about_half(
        np.mean(np.abs(W) < largest / 2),
        name=f"the share of {name} that lies in the middle half of its range",
        hint="Your weights are not spread evenly. Draw from a uniform distribution; a normal one bunches near zero.",
    )
    reach = largest / np.sqrt(6 / (fan_in + fan_out))
    reach_name = f"the largest weight of {name} as a multiple of its limit"
    formula = "Check the limit's formula, and that it uses this layer's own fan-in and fan-out."
    assert_at_most(reach, 1 + 1e-6, name=reach_name, hint=f"The range of {name} is too wide. {formula}")
    assert_at_least(reach, 0.995, name=reach_name, hint=f"The range of {name} is too narrow. {formula}")


def assert_draws_from_rng(init_params, seed):
    first, again, other = (as_arrays(init_params(3, 5, 4, np.random.default_rng(s))) for s in (seed, seed, seed + 1))
    for name in ("W1", "W2"):
        require(
            np.array_equal(first[name], again[name]) and not np.array_equal(first[name], other[name]),
            f"{name} does not follow rng: the same seed must give the same weights, and another seed different ones.",
            hint="Every draw must come from the rng that is passed in, not from np.random or a generator of your own.",
        )
