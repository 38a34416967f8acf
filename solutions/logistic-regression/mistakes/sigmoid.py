"""Known mistakes in the question `sigmoid`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import log_sigmoid, logit, sigmoid

from autograder import mistake


@mistake("sigmoid", "Your values are one minus the sigmoid: check the sign in the exponent.")
def exponent_sign_flipped(a):
    return sigmoid(-a)


@mistake(
    "sigmoid",
    "Large positive scores give NaN: an exponential overflows, and infinity over infinity is not a number. Use a form "
    "in which an overflow cannot reach the numerator.",
)
def sigmoid_overflows(a):
    return np.exp(a) / (1 + np.exp(a))


@mistake("sigmoid", "Your values are all above 1. Division comes before addition: check the denominator's brackets.")
def sigmoid_missing_brackets(a):
    return 1 / 1 + np.exp(-a)


@mistake("logit", "You return the log odds of the other class: the fraction is upside down, or a minus sign is lost.")
def logit_upside_down(y):
    return -logit(y)


@mistake("logit", "You return the odds. The logit is their logarithm.")
def logit_without_log(y):
    return y / (1 - y)


@mistake("sigmoid_slope", "You treat the argument as a probability. It is a score, which has yet to be squashed.")
def slope_takes_output(a):
    return a * (1 - a)


@mistake(
    "sigmoid_slope",
    "Your slope is NaN for very negative scores, where an exponential overflows. Work it out from the sigmoid's "
    "output, which cannot overflow.",
)
def slope_overflows(a):
    return np.exp(-a) / (1 + np.exp(-a)) ** 2


@mistake(
    "log_sigmoid",
    "For very negative scores, the sigmoid rounds to 0 or an exponential overflows before you take the logarithm. The "
    "write-up gives two forms, and each is safe for one sign of the score.",
)
def log_of_sigmoid(a):
    return np.log(sigmoid(a))


@mistake(
    "log_sigmoid",
    "Your logarithm stops falling for very negative scores, as it does with an epsilon or a clip. It should keep pace "
    "with the score: find it without computing the sigmoid first.",
)
def log_sigmoid_has_floor(a):
    return np.log(np.maximum(sigmoid(a), 1e-15))


@mistake("log_sigmoid", "The form that you use overflows for large positive scores. Those need the other one.")
def log_sigmoid_positive_tail_overflows(a):
    return a - np.log(1 + np.exp(a))


@mistake("log_sigmoid", "Your values are positive, but the logarithm of a probability cannot be. A minus sign is lost.")
def log_sigmoid_negated(a):
    return -log_sigmoid(a)


@mistake("log_sigmoid", "You return the log probability of the other class: check the sign in the exponent.")
def log_sigmoid_of_other_class(a):
    return log_sigmoid(-a)
