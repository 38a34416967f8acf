from course_data import load_digits, shuffle_pixels_and_classes
from gradescope_utils.autograder_utils.decorators import weight
from logistic_helpers import DIGITS_TARGET, as_digit_weights, assert_agrees

from autograder import assert_accuracy, assert_unchanged


@weight(1)
def test_predict_classes(student, reference, rng):
    """predict_classes picks each example's highest score"""
    for N in (30, 1):
        assert_agrees(student, reference, "predict_classes", rng.normal(size=(4, 5)), rng.normal(size=(N, 3)))


@weight(2)
def test_accuracy(student, rng, data):
    """Trained on 1,000 digits, your model gets 92% of the other 300 right"""
    [(X, labels)] = shuffle_pixels_and_classes(rng, load_digits(data("digits.csv")))
    W = as_digit_weights(assert_unchanged(student.fit_digits, X[:1000], labels[:1000], rng))
    assert_accuracy(student.predict_classes(W, X[1000:]), labels[1000:], DIGITS_TARGET)
