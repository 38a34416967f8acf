from digit_helpers import assert_learns_digits
from gradescope_utils.autograder_utils.decorators import weight
from logistic_helpers import DIGITS_TARGET, as_digit_weights, assert_agrees


@weight(1)
def test_predict_classes(student, reference, rng):
    """predict_classes on other data"""
    D, K = int(rng.integers(2, 5)), int(rng.integers(6, 9))
    assert_agrees(student, reference, "predict_classes", rng.normal(size=(D + 1, K)), rng.normal(size=(30, D)))


@weight(4)
def test_accuracy(student, reference, rng, data):
    """Trained on 1,300 digits, three of the ten redesigned, your model gets 92% of 497 held-out digits right"""

    def fit_and_predict(X, labels, X_new):
        return reference.predict_classes(as_digit_weights(student.fit_digits(X, labels, rng)), X_new)

    assert_learns_digits(fit_and_predict, rng, data, DIGITS_TARGET)
