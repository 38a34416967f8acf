from course_data import random_problem
from gradescope_utils.autograder_utils.decorators import weight
from network_helpers import (
    as_arrays,
    assert_draws_from_rng,
    assert_initial_weights,
    assert_shapes,
    assert_zero_biases,
)

from autograder import assert_close, assert_unchanged

D, M, K = 3, 5, 4


@weight(1)
def test_initial_shapes(student, rng):
    """init_params gives the right shapes, and zero biases"""
    params = as_arrays(student.init_params(D, M, K, rng))
    assert_shapes(params, D, M, K)
    assert_zero_biases(params)


@weight(2)
def test_initial_weights(student, rng):
    """init_params draws weights uniformly within each layer's limit"""
    params = as_arrays(student.init_params(60, 100, 30, rng))
    assert_initial_weights(params["W1"], "W1", 60, 100)
    assert_initial_weights(params["W2"], "W2", 100, 30)


@weight(1)
def test_initial_seed(student):
    """init_params takes its randomness from rng"""
    assert_draws_from_rng(student.init_params, seed=7)


@weight(4)
def test_forward(student, reference, rng):
    """forward gives the scores and the hidden values"""
    for N in (6, 1):
        params, X, _ = random_problem(rng, N, D, M, K)
        expected = reference.forward(params, X)
        assert_close(assert_unchanged(student.forward, params, X), expected)


@weight(2)
def test_predict(student, reference, rng):
    """predict picks each example's highest score"""
    for N in (40, 1):
        params, X, _ = random_problem(rng, N, D, M, K)
        # Spread the inputs and centre the weights, or one class wins every example and many slips go unseen.
        X *= 3
        params["W2"] = 2 * (params["W2"] - params["W2"].mean(axis=0))
        expected = reference.predict(params, X)
        assert_close(assert_unchanged(student.predict, params, X), expected, name="labels")
