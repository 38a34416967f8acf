from course_data import different_sizes
from digit_helpers import assert_learns_digits
from gradescope_utils.autograder_utils.decorators import weight
from layer_helpers import DIGITS_TARGET, checked_params, network

from autograder import assert_close


@weight(1)
def test_ink_profiles(student, reference, rng):
    """ink_profiles on other images"""
    X = rng.random((*different_sizes(rng, 1), 64))
    expected = reference.ink_profiles(X)
    assert_close(student.ink_profiles(X), expected, name="features")


@weight(2)
def test_accuracy(student, reference, rng, data):
    """Trained on 1,300 digits, three of the ten redesigned, a network of another width gets 90% of 497 more right"""
    width = int(rng.integers(20, 40))

    def fit_and_predict(X, y, X_new):
        params = checked_params(student, student.fit_digits(X, y, width, rng), [64, width, 10], "ReLU")
        return reference.classify(network(reference, params, "ReLU"), X_new)

    assert_learns_digits(fit_and_predict, rng, data, DIGITS_TARGET)
