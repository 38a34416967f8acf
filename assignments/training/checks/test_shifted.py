from course_data import load_digits
from gradescope_utils.autograder_utils.decorators import weight
from training_data import shift_digits
from training_helpers import DIGITS_TARGET, rebuilt

from autograder import assert_accuracy, assert_unchanged


@weight(3)
def test_accuracy(student, rng, data):
    """Trained on 1,000 shifted digits, a network of at most 2,000 parameters gets 90% of the other 300 right"""
    X, y = load_digits(data("digits.csv"))
    pages = shift_digits(X, rng)
    net = rebuilt(student, student, assert_unchanged(student.digits.fit_shifted, pages[:1000], y[:1000], rng))
    assert_accuracy(net.predict(pages[1000:]), y[1000:], DIGITS_TARGET)
