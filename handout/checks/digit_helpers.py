"""The hidden check on digits that several assignments share."""

import numpy as np
from course_data import load_digits, redesign_three_digits, shuffle_pixels_and_classes

from autograder import assert_accuracy, assert_at_least


def assert_learns_digits(fit_and_predict, rng, data, target, shuffle=True):
    """`fit_and_predict(X, y, X_new)` labels held-out digits well, although three classes are newly made up."""
    __tracebackhide__ = True
    digits = [load_digits(data(name)) for name in ("digits.csv", "digits_held_out.csv")]
    if shuffle:
        digits = shuffle_pixels_and_classes(rng, *digits)
    [(X, y), (X_held_out, y_held_out)], made_up = redesign_three_digits(rng, *digits)
    predicted = np.asarray(fit_and_predict(X, y, X_held_out))
    # Weights trained elsewhere can read the seven real classes, and with luck one or two of these.
    assert_at_least(
        np.mean((predicted == y_held_out)[np.isin(y_held_out, made_up)]),
        0.75,
        name="the accuracy on the three made-up symbols",
        hint="They can only be learned from the X and y that you are given. Train on those, for long enough.",
    )
    assert_accuracy(predicted, y_held_out, target)
