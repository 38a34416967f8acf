import numpy as np
from course_data import random_problem
from gradescope_utils.autograder_utils.decorators import weight
from tensor_helpers import assert_like_reference

from autograder import assert_close, assert_unchanged, unpack


@weight(3)
def test_value_and_grad(student, rng):
    """value_and_grad differentiates any loss, and gives zeros for an unused parameter"""
    a, b, scale = rng.normal(size=(2, 3)), rng.normal(size=3), 2.5

    def loss(tensors, scale, shift):
        return (tensors["a"] * tensors["b"]).sum() * scale + shift

    expected = {"a": scale * np.tile(b, (2, 1)), "b": scale * a.sum(axis=0), "unused": np.zeros((4, 2))}
    for params in ({"a": a, "b": b}, {"a": a, "unused": np.ones((4, 2)), "b": b}):
        value, grads = unpack(assert_unchanged(student.value_and_grad, loss, params, scale, 1.0), "value", "grads")
        assert_close(value, (a * b).sum() * scale + 1, name="value")
        assert_close(grads, {name: expected[name] for name in params}, name="grads")


@weight(2)
def test_cross_entropy(student, reference, rng):
    """cross_entropy gives the mean loss, and backward gives its gradient"""
    for y in (np.array([2, 0, 3, 1, 2]), np.array([1])):
        scores = {"scores": rng.normal(size=(len(y), 4))}
        assert_like_reference(student, reference, lambda module, t, y=y: module.cross_entropy(t["scores"], y), scores)


@weight(1)
def test_extreme_scores(student, reference):
    """cross_entropy and its gradient are right for scores up to 1000 in size"""
    scores, y = np.array([[1000.0, -1000.0], [-1000.0, -999.0], [3.0, 1.0]]), np.array([1, 0, 0])
    assert_like_reference(
        student, reference, lambda module, t: module.cross_entropy(t["scores"], y), {"scores": scores}
    )


@weight(1)
def test_scores(student, reference, rng):
    """network_scores gives the scores, and gradients can reach its input"""
    params, X, _ = random_problem(rng, N=6, D=3, M=5, K=4)

    def scores(module, tensors):
        return module.network_scores({name: tensors[name] for name in params}, tensors["X"])

    assert_like_reference(student, reference, scores, params | {"X": X})


@weight(2)
def test_network_gradients(student, reference, rng):
    """network_loss and backward give the gradients of backpropagation"""
    params, X, y = random_problem(rng, N=6, D=3, M=5, K=4)
    assert_like_reference(student, reference, lambda module, tensors: module.network_loss(tensors, X, y), params)
