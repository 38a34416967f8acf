"""Known mistakes in the question `model`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import add_constant, cross_entropy, gradient, log_sigmoid, predict, sigmoid, sigmoid_slope

from autograder import mistake

SUM_NOT_MEAN = "is averaged over the examples. In this assignment it is their sum."


@mistake("add_constant", "Your column of ones comes last. It goes first, so that the first weight is the bias.")
def constant_last(X):
    return np.roll(add_constant(X), -1, axis=1)


@mistake("predict", "You compare the score with one half. That threshold is for the probability: what score gives it?")
def score_thresholded_at_half(w, Phi):
    return (Phi @ w >= 0.5).astype(int)


@mistake("predict", "An example exactly on the boundary gets class 0 from you. A tie goes to class 1.")
def tie_goes_to_zero(w, Phi):
    return (Phi @ w > 0).astype(int)


@mistake("predict", "Your predictions are right, but they are booleans or floats. Convert them to integers.")
def predictions_not_integers(w, Phi):
    return Phi @ w >= 0


@mistake("predict", "Your classes are -1 and +1. Here they are 0 and 1, like the targets.")
def predictions_are_signs(w, Phi):
    return 2 * predict(w, Phi) - 1


@mistake("cross_entropy", f"Your error {SUM_NOT_MEAN}")
def error_averaged(w, Phi, t):
    return cross_entropy(w, Phi, t) / len(t)


@mistake("cross_entropy", "You return the log likelihood, which is never positive. The error is its negative.")
def error_negated(w, Phi, t):
    return -cross_entropy(w, Phi, t)


@mistake("cross_entropy", "Examples of class 0 cost you nothing. The error has a term for each class.")
def error_omits_class_zero(w, Phi, t):
    return -np.sum(t * log_sigmoid(Phi @ w))


@mistake(
    "cross_entropy",
    "For class 0 you take one minus the logarithm, which is not the logarithm of one minus the probability. The "
    "sigmoid's symmetry gives you that.",
)
def error_one_minus_log(w, Phi, t):
    return -np.sum(t * log_sigmoid(Phi @ w) + (1 - t) * (1 - log_sigmoid(Phi @ w)))


@mistake(
    "cross_entropy",
    "On large scores, a probability rounds to 0 or an exponential overflows before you take a logarithm. Get both "
    "logarithms from log_sigmoid, using the symmetry for class 0.",
)
def error_takes_log_of_probabilities(w, Phi, t):
    y = sigmoid(Phi @ w)
    return -np.sum(t * np.log(y) + (1 - t) * np.log(1 - y))


@mistake(
    "cross_entropy",
    "Your error stops growing for confidently wrong examples, as it does with an epsilon or a clip. Get both "
    "logarithms from log_sigmoid, which needs neither.",
)
def error_capped(w, Phi, t):
    y = np.clip(sigmoid(Phi @ w), 1e-12, 1 - 1e-12)
    return -np.sum(t * np.log(y) + (1 - t) * np.log(1 - y))


@mistake(
    "cross_entropy",
    "You pair every target with every example's score. A column and a flat vector broadcast to an N by N table: keep "
    "both flat.",
)
def error_broadcasts_column(w, Phi, t):
    a = Phi @ w[:, None]
    return -np.sum(t * log_sigmoid(a) + (1 - t) * log_sigmoid(-a))


@mistake("gradient", f"Your gradient {SUM_NOT_MEAN}")
def gradient_averaged(w, Phi, t):
    return gradient(w, Phi, t) / len(t)


@mistake("gradient", "Your gradient points downhill. Check which way round you subtract target and probability.")
def gradient_negated(w, Phi, t):
    return -gradient(w, Phi, t)


@mistake("gradient", "You compare the targets with scores, as least squares does. Compare them with probabilities.")
def gradient_without_sigmoid(w, Phi, t):
    return Phi.T @ (Phi @ w - t)


@mistake(
    "gradient",
    "Your gradient includes the sigmoid's slope, as the squared error's does. In the cross-entropy's, it cancels.",
)
def gradient_keeps_slope(w, Phi, t):
    return Phi.T @ ((sigmoid(Phi @ w) - t) * sigmoid_slope(Phi @ w))


@mistake("gradient", "You compare the targets with 0/1 predictions, as the perceptron does. Use the probabilities.")
def gradient_uses_predictions(w, Phi, t):
    return Phi.T @ (predict(w, Phi) - t)
