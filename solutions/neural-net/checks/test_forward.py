from course_data import different_sizes, random_problem
from gradescope_utils.autograder_utils.decorators import weight
from network_helpers import as_arrays, assert_initial_weights, assert_shapes, assert_zero_biases

from autograder import assert_close, assert_unchanged


@weight(2)
def test_initial_params(student, rng):
    """init_params for other sizes"""
    # Large enough for the bounds in assert_initial_weights, and unlike enough for the two limits to differ.
    D, M, K = (int(rng.integers(low, low + 15)) for low in (65, 100, 30))
    params = as_arrays(student.init_params(D, M, K, rng))
    assert_shapes(params, D, M, K)
    assert_zero_biases(params)
    assert_initial_weights(params["W1"], "W1", D, M)
    assert_initial_weights(params["W2"], "W2", M, K)


@weight(2)
def test_forward(student, reference, rng):
    """forward on another network"""
    params, X, _ = random_problem(rng, *different_sizes(rng, 4))
    expected = reference.forward(params, X)
    assert_close(assert_unchanged(student.forward, params, X), expected)


@weight(1)
def test_predict(student, reference, rng):
    """predict on another network"""
    params, X, _ = random_problem(rng, 40, *different_sizes(rng, 3))
    # Centre each class's scores, or one class may win every example.
    params["b2"] -= reference.forward(params, X)[0].mean(axis=0)
    expected = reference.predict(params, X)
    assert_close(assert_unchanged(student.predict, params, X), expected, name="labels")
