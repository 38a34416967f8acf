from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_agrees, assert_ties_are_shared


def other_pooling(rng):
    """Return X, grad_out and size."""
    size, (N, C, P, Q) = int(rng.integers(2, 5)), different_sizes(rng, 4, smallest=2, largest=5)
    return rng.normal(size=(N, C, P * size, Q * size)), rng.normal(size=(N, C, P, Q)), size


@weight(1)
def test_max_pool(student, reference, rng):
    """max_pool on other shapes"""
    X, _, size = other_pooling(rng)
    assert_agrees(student, reference, "max_pool", X, size)


@weight(2)
def test_backward(student, reference, rng):
    """max_pool_backward on other shapes, without ties and with them"""
    X, grad_out, size = other_pooling(rng)
    assert_agrees(student, reference, "max_pool_backward", grad_out, X, size)
    assert_ties_are_shared(student, reference, X.round(), grad_out, size)
