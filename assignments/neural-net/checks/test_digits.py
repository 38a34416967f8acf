from course_data import load_digits, shuffle_pixels_and_classes
from gradescope_utils.autograder_utils.decorators import weight
from network_helpers import DIGITS_TARGET, as_digits_network

from autograder import assert_accuracy, assert_unchanged


@weight(3)
def test_accuracy(student, rng, data):
    """Trained on 1,000 digits, your network gets 92% of the other 300 right"""
    [(X, y)] = shuffle_pixels_and_classes(rng, load_digits(data("digits.csv")))
    params = as_digits_network(assert_unchanged(student.fit_digits, X[:1000], y[:1000], rng))
    assert_accuracy(student.predict(params, X[1000:]), y[1000:], DIGITS_TARGET)
