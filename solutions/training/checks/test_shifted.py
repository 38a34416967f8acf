from digit_helpers import assert_learns_digits
from gradescope_utils.autograder_utils.decorators import weight
from training_data import shift_digits
from training_helpers import DIGITS_TARGET, rebuilt


@weight(7)
def test_accuracy(student, reference, rng, data):
    """Trained on 1,300 shifted digits, three of the ten redesigned, your network gets 90% of 497 more right"""

    def fit_and_predict(X, y, X_new):
        net = student.digits.fit_shifted(shift_digits(X, rng), y, rng)
        return rebuilt(student, reference, net).predict(shift_digits(X_new, rng))

    # A convolution needs its pixels in their places.
    assert_learns_digits(fit_and_predict, rng, data, DIGITS_TARGET, shuffle=False)
