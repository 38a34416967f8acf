from copy import deepcopy

from course_data import load_digits
from digit_helpers import assert_learns_digits
from gradescope_utils.autograder_utils.decorators import weight
from tensor_helpers import DIGITS_TARGET, assert_digits_network

from autograder import assert_close, unpack


@weight(2)
def test_unseen_model(student, reference, rng, data):
    """descend trains a model on digits that nobody has written a backward pass for"""

    def loss(tensors, X, y):
        gated = (X @ tensors["gate"]).sigmoid() * (X @ tensors["signal"])
        return ((gated.sum(axis=1) - y / 9) ** 2).mean()

    X, y = load_digits(data("digits.csv"))
    params = {name: rng.normal(0, 0.1, size=(64, 3)) for name in ("gate", "signal")}
    batches = [(X[rows], y[rows]) for rows in rng.integers(0, len(X), size=(4, 10))]
    expected = reference.descend(loss, deepcopy(params), batches, 0.03)
    assert_close(unpack(student.descend(loss, params, batches, 0.03), "params", "losses"), expected)


@weight(3)
def test_accuracy(student, reference, rng, data):
    """Trained on 1,300 digits, three of the ten redesigned, your network gets 92% of 497 held-out digits right"""

    def fit_and_predict(X, y, X_new):
        params = student.fit_digits(X, y, rng)
        assert_digits_network(params)
        return reference.predict(params, X_new)

    assert_learns_digits(fit_and_predict, rng, data, DIGITS_TARGET)
