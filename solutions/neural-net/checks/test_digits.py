import numpy as np
from course_data import load_digits, shuffle_pixels_and_classes
from digit_helpers import assert_learns_digits
from gradescope_utils.autograder_utils.decorators import leaderboard, weight
from network_helpers import DIGITS_TARGET, as_digits_network

# Too large to guess, and unrelated, so that the generator a student is given says nothing about the shuffle.
LEADERBOARD_SHUFFLE_SEED = 2_740_193_586
LEADERBOARD_TRAINING_SEED = 918_406_277


@weight(7)
def test_accuracy(student, reference, rng, data):
    """Trained on 1,300 digits, three of the ten redesigned, your network gets 92% of 497 held-out digits right"""

    def fit_and_predict(X, y, X_new):
        return reference.predict(as_digits_network(student.fit_digits(X, y, rng)), X_new)

    assert_learns_digits(fit_and_predict, rng, data, DIGITS_TARGET)


@weight(0)
@leaderboard("Digits accuracy")
def test_leaderboard(student, reference, data, set_leaderboard_value=None):
    """Your accuracy for the leaderboard, on the same shuffle as everyone else"""
    # RandomState, because only its draws are the same on every numpy version.
    shuffle_rng = np.random.RandomState(LEADERBOARD_SHUFFLE_SEED)
    (X, y), (X_held_out, y_held_out) = shuffle_pixels_and_classes(
        shuffle_rng, load_digits(data("digits.csv")), load_digits(data("digits_held_out.csv"))
    )
    params = as_digits_network(student.fit_digits(X, y, np.random.default_rng(LEADERBOARD_TRAINING_SEED)))
    accuracy = np.mean(reference.predict(params, X_held_out) == y_held_out)
    set_leaderboard_value(round(100 * float(accuracy), 2))
