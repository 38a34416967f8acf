from copy import deepcopy

import numpy as np
import pytest
from course_data import random_orders, random_params, random_problem
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_curve, assert_learns, assert_unchanged, unpack

N, D, M, K = 12, 3, 5, 4
BATCH_SIZES = {"even batches": 4, "a short last batch": 5, "batches of one": 1, "a batch larger than the data": 20}


@weight(3)
def test_step(student, reference, rng):
    """sgd_step moves every parameter against its gradient"""
    params = random_params(rng, D, M, K)
    # Keys in another order, so that pairing the two dicts by position cannot pass.
    grads = dict(reversed(random_params(rng, D, M, K).items()))
    expected = reference.sgd_step(deepcopy(params), grads, 0.3)
    assert_close(assert_unchanged(student.sgd_step, params, grads, 0.3, allow=(0,)), expected, name="params")


@weight(4)
@pytest.mark.parametrize("batch_size", BATCH_SIZES.values(), ids=list(BATCH_SIZES))
def test_trained_params(student, reference, rng, batch_size):
    """train gives the right parameters after three epochs"""
    params, X, y = random_problem(rng, N, D, M, K)
    arguments = X, y, random_orders(rng, 3, N), 0.3, batch_size
    expected, _ = reference.train(deepcopy(params), *arguments)
    trained, _ = unpack(assert_unchanged(student.train, params, *arguments, allow=(0,)), "params", "losses")
    assert_close(trained, expected, name="params")


@weight(2)
def test_loss_curve(student, reference, rng):
    """train records the loss on all the data after each epoch"""
    params, X, y = random_problem(rng, N, D, M, K)
    arguments = X, y, random_orders(rng, 7, N), 0.3, 5
    _, expected = reference.train(deepcopy(params), *arguments)
    _, losses = unpack(student.train(params, *arguments), "params", "losses")
    assert_curve(losses, expected)


@weight(1)
def test_learns_xor(student, rng):
    """train learns XOR, which no straight line separates"""
    X, y = np.array([[-2.0, -2.0], [-2.0, 2.0], [2.0, -2.0], [2.0, 2.0]]), np.array([0, 1, 1, 0])
    result = student.train(random_params(rng, 2, 8, 2), X, y, random_orders(rng, 50, 4), 0.5, 2)
    trained, losses = unpack(result, "params", "losses")
    # The best straight line leaves a loss of log 2 = 0.69.
    assert_learns(losses, below=0.35)
    scores, _ = unpack(student.forward(trained, X), "scores", "hidden")
    assert_close(np.argmax(scores, axis=-1), y, name="The trained network's labels for XOR")
