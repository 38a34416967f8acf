from course_data import different_sizes, random_problem
from gradescope_utils.autograder_utils.decorators import weight
from network_helpers import as_arrays

from autograder import assert_close, assert_gradient, assert_unchanged, unpack


@weight(4)
def test_loss_and_gradients(student, reference, rng):
    """backward on another network"""
    problem = random_problem(rng, *different_sizes(rng, 4))
    expected = reference.backward(*problem)
    assert_close(assert_unchanged(student.backward, *problem), expected)


@weight(4)
def test_finite_differences(student, reference, rng):
    """The gradients agree with finite differences on another network"""
    params, X, y = random_problem(rng, *different_sizes(rng, 4))
    _, grads = unpack(assert_unchanged(student.backward, params, X, y), "loss", "grads")
    assert_gradient(
        lambda *arrays: reference.backward(dict(zip(params, arrays)), X, y)[0], params, as_arrays(grads, "grads")
    )
