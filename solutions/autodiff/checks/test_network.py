from copy import deepcopy

from course_data import random_problem
from gradescope_utils.autograder_utils.decorators import weight
from tensor_helpers import assert_like_reference, different_sizes

from autograder import assert_close, assert_gradient, unpack


@weight(2)
def test_cross_entropy(student, reference, rng):
    """cross_entropy and its gradient are right on rows of very different sizes"""
    N, K = different_sizes(rng, 2)
    scores, y = rng.normal(size=(N, K)) + rng.uniform(-990, 990, size=(N, 1)), rng.integers(0, K, size=N)
    assert_like_reference(
        student, reference, lambda module, t: module.cross_entropy(t["scores"], y), {"scores": scores}
    )


@weight(3)
def test_network_gradients(student, reference, rng):
    """value_and_grad of network_loss agrees with finite differences on another network"""
    params, X, y = random_problem(rng, *different_sizes(rng, 4))

    def true_loss(*arrays):
        return reference.value_and_grad(reference.network_loss, dict(zip(params, arrays)), X, y)[0]

    value, grads = unpack(student.value_and_grad(student.network_loss, deepcopy(params), X, y), "value", "grads")
    assert_close(value, true_loss(*params.values()), name="value")
    assert_gradient(true_loss, params, grads)
