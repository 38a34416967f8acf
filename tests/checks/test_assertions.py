"""Each assertion passes what is right, and says what is wrong."""

import numpy as np
import pytest

from autograder import (
    assert_accuracy,
    assert_at_least,
    assert_at_most,
    assert_close,
    assert_curve,
    assert_gradient,
    assert_learns,
    unpack,
)
from autograder.runtime.checks.failure import Failure
from autograder.runtime.checks.rng import StableGenerator

A = np.random.RandomState(0).normal(size=(3, 4))
SQUARE = A[:, :3]
ROWS = np.exp(SQUARE) / np.exp(SQUARE).sum(1, keepdims=True)
CURVE = [2.0, 1.5, 1.2, 1.0, 0.9]


def failure(assertion, *args, **kwargs):
    with pytest.raises(Failure) as caught:
        assertion(*args, **kwargs)
    return caught.value


@pytest.mark.parametrize(
    "actual, expected",
    [
        (A.tolist(), A),
        (np.float64(2), 2.0),
        (2.0, 2),
        ([1.0, A], (1.0, A)),
        ({"b": A, "a": [1, 2]}, {"a": np.array([1, 2]), "b": A}),
        (A + 1e-10, A),
        (np.array([np.inf]), [np.inf]),
        ("yes", "yes"),
        (np.empty((0, 3)), np.empty((0, 3))),
    ],
)
def test_the_same_numbers_are_the_same_answer(actual, expected):
    assert assert_close(actual, expected) is None


@pytest.mark.parametrize(
    "actual, expected, words",
    [
        ([1.0, 2.5, 3.1], [1.0, 2.0, 3.0], "2 wrong of 3 values. Worst, at [1]: expected 2, got 2.5"),
        (np.nan, np.nan, "is nan"),
        (1e308, np.inf, "expected inf"),
        ([np.nan, 1.0], [0.0, 1.0], "overflow"),
        (1.00001, 1.0, "is 1.00001; expected 1"),
        (A.T, A, "right, but transposed"),
        (SQUARE.T, SQUARE, "right, but transposed"),
        (A[None], A, "extra axis"),
        (A, A.sum(0), "summed over axis 0"),
        (-A, A, "wrong sign"),
        (2.5 * A, A, "2.5 times too large"),
        (A / 7, A, "7 times too small"),
        (np.exp(SQUARE) / np.exp(SQUARE).sum(0), ROWS, "Your columns sum to 1"),
        ((A, 1.0), (1.0, A), "another order"),
        (None, (1.0, A), "without `return`"),
        ({"W": A}, {"W": A, "b": A}, "keys ['W', 'b']"),
        ((0.0, {"W": A + 1}), (0.0, {"W": A}), "[1]['W'] has 12 wrong"),
        (np.array([1.0, 2.0]), np.array([1, 2]), "expected integers"),
        ("0.5", 0.5, "should be a number"),
        ([[1.0], [1.0, 2.0]], A, "should be a number"),
    ],
)
def test_a_wrong_value_is_described(actual, expected, words):
    assert words in str(failure(assert_close, actual, expected))


def test_unpack_names_the_values():
    assert unpack([1, 2], "loss", "grad") == [1, 2]
    assert "2 values (loss, grad)" in str(failure(unpack, A, "loss", "grad"))


def affine(X, W):
    return np.tanh(X @ W)


def affine_gradients(X, W):
    return lambda upstream: ((inner := upstream * (1 - affine(X, W) ** 2)) @ W.T, X.T @ inner)


@pytest.mark.parametrize(
    "spoil, words",
    [
        (lambda dX, dW: (dX, -dW), "respect to W is wrong at ["),
        (lambda dX, dW: (dX, dW / 3), "3 times too small"),
        (lambda dX, dW: (dX, dW.T), "transposed"),
        (lambda dX, dW: (dW, dX), "another order"),
        (lambda dX, dW: (dX * np.nan, dW), "respect to X"),
        (lambda dX, dW: dX, "should be 2 values"),
    ],
)
def test_a_wrong_gradient_is_described(spoil, words):
    inputs = {"X": A, "W": A.T[:, :2] / 3}
    right = affine_gradients(*inputs.values())
    assert_gradient(affine, inputs, right)
    assert words in str(failure(assert_gradient, affine, inputs, lambda upstream: spoil(*right(upstream))))


def test_ignoring_the_upstream_gradient_fails():
    assert "relative error" in str(failure(assert_gradient, np.exp, {"a": A}, lambda upstream: np.exp(A)))


def test_one_wrong_entry_of_a_large_gradient_is_found_in_few_calls():
    W, calls = np.random.RandomState(1).normal(size=(300, 200)), []
    gradient = np.cos(W)

    def forward(W):
        calls.append(1)
        return np.sin(W).sum()

    assert_gradient(forward, {"W": W}, gradient)
    assert len(calls) == 5
    gradient[123, 45] += 0.1
    assert "W is wrong at [123, 45]" in str(failure(assert_gradient, forward, {"W": W}, gradient))
    assert len(calls) < 100


@pytest.mark.parametrize(
    "losses, words",
    [
        ([2.0, 1.5, 1.3, 1.1, 0.8], "first departs at epoch 2"),
        ([2.0] * 5, "flat"),
        ([2.0, 2.1, 2.2, 2.3, 2.4], "rises"),
        ([2.0, 50, 1e9, np.inf, np.nan], "diverges"),
        ([2.3, *CURVE[:-1]], "an epoch late"),
        ([*CURVE[1:], 0.85], "an epoch early"),
        (CURVE[:3], "has length 3; expected 5"),
        (0.9, "single number"),
    ],
)
def test_a_wrong_curve_is_described(losses, words):
    assert_curve(np.array(CURVE), CURVE)
    assert words in str(failure(assert_curve, losses, CURVE))


@pytest.mark.parametrize(
    "losses, words", [([1.0, np.nan], "nan at epoch 1"), ([1.0, 1.0], "does not fall"), ([2.0, 1.5], "below 1")]
)
def test_a_curve_must_be_finite_fall_and_reach_its_level(losses, words):
    assert_learns(CURVE, below=1)
    assert words in str(failure(assert_learns, losses, below=1))


@pytest.mark.parametrize("right, credit", [(80, 0.5), (70, 0), (20, 0)])
def test_accuracy_earns_credit_between_floor_and_target(right, credit):
    labels = np.arange(100) % 4
    assert assert_accuracy(labels, labels, 0.9) == 1
    predicted = np.where(np.arange(100) < right, labels, -1)
    assert failure(assert_accuracy, predicted, labels, 0.9, floor=0.7).credit == pytest.approx(credit)


def test_guessing_the_commonest_label_earns_nothing():
    labels = (np.arange(100) < 20).astype(int)
    assert failure(assert_accuracy, np.zeros(100, int), labels, 0.95).credit == 0


@pytest.mark.parametrize("assertion", [assert_at_least, assert_at_most])
def test_nan_is_within_no_bound(assertion):
    assertion(1, 1, name="spread")
    assert "spread is nan" in str(failure(assertion, np.nan, 1, name="spread"))


def test_rng_draws_as_the_frozen_legacy_generator_does():
    rng, legacy = StableGenerator(5), np.random.RandomState(np.random.PCG64(5))
    assert isinstance(rng, np.random.Generator)
    assert (rng.normal(size=4) == legacy.normal(size=4)).all()
    assert (rng.integers(2, 9, size=4) == legacy.randint(2, 9, 4, np.int64)).all()
    assert (rng.permutation(6) == legacy.permutation(6)).all()
    assert rng.random() == legacy.random_sample()
