import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_agrees, assert_ties_are_shared

from autograder import assert_no_loops

# The images' shape, and the tiles' size.
CASES = [((2, 3, 4, 10), 2), ((1, 2, 6, 3), 3), ((2, 1, 2, 3), 1)]


def random_pooling(rng, shape, size):
    """Return X, mostly below zero, and grad_out."""
    N, C, H, V = shape
    return rng.normal(loc=-1, size=shape), rng.normal(size=(N, C, H // size, V // size))


@weight(1.5)
def test_max_pool(student, reference, rng):
    """max_pool with tiles of 2, 3 and 1"""
    for shape, size in CASES:
        X, _ = random_pooling(rng, shape, size)
        assert_agrees(student, reference, "max_pool", X, size)


@weight(2)
def test_backward(student, reference, rng):
    """max_pool_backward sends each tile's gradient to its maximum, once"""
    for shape, size in CASES:
        X, grad_out = random_pooling(rng, shape, size)
        assert_agrees(student, reference, "max_pool_backward", grad_out, X, size)
    # After a ReLU, many tiles are all zeros.
    X, grad_out = random_pooling(rng, *CASES[0])
    assert_ties_are_shared(student, reference, np.maximum(X, 0), grad_out, 2)


@weight(1.5)
def test_no_loops(student, reference, rng):
    """Both functions are right with no loop"""
    X, grad_out = random_pooling(rng, *CASES[0])
    assert_agrees(student, reference, "max_pool", X, 2)
    assert_agrees(student, reference, "max_pool_backward", grad_out, X, 2)
    assert_no_loops(student.convolution.max_pool)
    assert_no_loops(student.convolution.max_pool_backward)
