from course_data import load_digits, shuffle_pixels_and_classes
from gradescope_utils.autograder_utils.decorators import weight
from layer_helpers import DIGITS_TARGET, checked_params, network

from autograder import assert_accuracy, assert_close, assert_unchanged


@weight(1)
def test_ink_profiles(student, reference, rng):
    """ink_profiles on five images and on one"""
    for N in (5, 1):
        X = rng.random((N, 64))
        assert_close(assert_unchanged(student.ink_profiles, X), reference.ink_profiles(X), name="features")


@weight(4)
def test_accuracy(student, rng, data):
    """Trained on 1,000 digits, a narrow network and a wide one get 90% of the other 300 right"""
    [(X, y)] = shuffle_pixels_and_classes(rng, load_digits(data("digits.csv")))
    for width in (16, 96):
        net = assert_unchanged(student.fit_digits, X[:1000], y[:1000], width, rng)
        params = checked_params(student, net, [64, width, 10], "ReLU")
        assert_accuracy(
            student.classify(network(student, params, "ReLU"), X[1000:]),
            y[1000:],
            DIGITS_TARGET,
            name=f"Accuracy (width {width})",
        )
