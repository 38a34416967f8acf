from copy import deepcopy

from course_data import load_digits, random_problem, shuffle_pixels_and_classes
from gradescope_utils.autograder_utils.decorators import weight
from tensor_helpers import DIGITS_TARGET, assert_digits_network

from autograder import assert_accuracy, assert_close, assert_unchanged, unpack


@weight(2)
def test_network_steps(student, reference, rng):
    """descend takes one step on each batch, and records the loss before it"""
    params, X, y = random_problem(rng, N=12, D=3, M=5, K=4)
    batches = [(X[start : start + 3], y[start : start + 3]) for start in range(0, 12, 3)]
    expected = reference.descend(reference.network_loss, deepcopy(params), batches, 0.3)
    result = assert_unchanged(student.descend, student.network_loss, params, batches, 0.3, allow=(1,))
    for name, found, wanted in zip(("params", "losses"), unpack(result, "params", "losses"), expected):
        assert_close(found, wanted, name=name)


@weight(1)
def test_another_model(student, rng):
    """descend trains a model that it knows nothing about"""

    def loss(tensors, target):
        return ((tensors["point"] - target) ** 2).sum()

    # With this loss and learning rate, each step goes half way to its target.
    start, first, second = rng.normal(size=(3, 4))
    expected = {"point": start / 4 + first / 4 + second / 2}
    params, _ = unpack(student.descend(loss, {"point": start}, [(first,), (second,)], 0.25), "params", "losses")
    assert_close(params, expected, name="params")


@weight(1)
def test_predict(student, reference, rng):
    """predict chooses the class with the highest score"""
    params, X, _ = random_problem(rng, N=12, D=3, M=5, K=4)
    expected = reference.predict(params, 3 * X)
    assert_close(assert_unchanged(student.predict, params, 3 * X), expected)


@weight(1)
def test_accuracy(student, rng, data):
    """Trained on 1,000 digits, your network gets 92% of the other 300 right"""
    [(X, y)] = shuffle_pixels_and_classes(rng, load_digits(data("digits.csv")))
    params = assert_unchanged(student.fit_digits, X[:1000], y[:1000], rng)
    assert_digits_network(params)
    assert_accuracy(student.predict(params, X[1000:]), y[1000:], DIGITS_TARGET)
