from copy import deepcopy

import pytest
from course_data import random_problem
from gradescope_utils.autograder_utils.decorators import weight
from network_helpers import as_arrays

from autograder import assert_close, assert_gradient, assert_unchanged, unpack

N, D, M, K = 6, 3, 5, 4


def run_backward(student, params, X, y):
    """Call backward on copies: changing an argument costs in one check only."""
    return unpack(student.backward(*deepcopy((params, X, y))), "loss", "grads")


@weight(2)
def test_loss(student, reference, rng):
    """backward gives the batch's mean loss"""
    problem = random_problem(rng, N, D, M, K)
    expected, _ = reference.backward(*problem)
    loss, _ = run_backward(student, *problem)
    assert_close(loss, expected, name="loss")


@weight(6)
@pytest.mark.parametrize("names", [("W2", "b2"), ("W1", "b1")], ids=["output layer", "hidden layer"])
def test_gradients(student, reference, rng, names):
    """backward gives the gradients of the weights and biases"""
    problem = random_problem(rng, N, D, M, K)
    _, expected = reference.backward(*problem)
    grads = as_arrays(run_backward(student, *problem)[1], "grads")
    assert_close({name: grads[name] for name in names}, {name: expected[name] for name in names}, name="grads")


@weight(2)
def test_one_example(student, reference, rng):
    """backward works on a batch of one, and leaves its arguments alone"""
    problem = random_problem(rng, 1, D, M, K)
    expected = reference.backward(*problem)
    assert_close(assert_unchanged(student.backward, *problem), expected)


@weight(2)
def test_finite_differences(student, reference, rng):
    """The gradients agree with finite differences of the true loss"""
    # This network narrows where the others widen.
    params, X, y = random_problem(rng, N=5, D=4, M=2, K=3)
    grads = as_arrays(run_backward(student, params, X, y)[1], "grads")
    assert_gradient(lambda *arrays: reference.backward(dict(zip(params, arrays)), X, y)[0], params, grads)
