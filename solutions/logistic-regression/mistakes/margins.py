"""Known mistakes in the question `margins`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import log_sigmoid, margin_errors, margins, sigmoid

from autograder import mistake


@mistake("margins", "Every example of class 0 gets a margin of 0. Recode the targets as -1 and +1 first.")
def targets_not_recoded(w, Phi, t):
    return t * (Phi @ w)


@mistake("margins", "You sign the probabilities. A margin is the signed score, before any sigmoid.")
def margins_of_probabilities(w, Phi, t):
    return (2 * t - 1) * sigmoid(Phi @ w)


@mistake("margins", "You return distances from the boundary. These margins are not divided by the normal's length.")
def margins_are_distances(w, Phi, t):
    return margins(w, Phi, t) / np.linalg.norm(w[1:])


@mistake("margin_errors", "Your cross-entropy is in nats. Here it is in bits, so that it is 1 at a margin of 0.")
def margin_error_in_nats(z):
    return *margin_errors(z)[:2], -log_sigmoid(z)


@mistake("margin_errors", "A margin of exactly 0 counts as correct in your 0-1 error. It counts as a mistake.")
def zero_margin_counted_correct(z):
    return z < 0, *margin_errors(z)[1:]


@mistake("margin_errors", "Your cross-entropy is infinite for a very negative margin. log_sigmoid is safe there.")
def margin_error_overflows(z):
    return *margin_errors(z)[:2], np.log2(1 + np.exp(-z))
