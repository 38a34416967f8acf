"""Known mistakes in the question `softmax`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import chord_gaps, softmax, softmax_error, softmax_gradient

from autograder import mistake

SUM_NOT_MEAN = "is averaged over the examples. In this assignment it is their sum."


@mistake("softmax", "Your columns sum to 1. Each row is an example, so it is the rows that should.")
def softmax_wrong_axis(A):
    return softmax(A.T).T


@mistake("softmax", "Large scores overflow, and very negative rows vanish. Shift each row before you exponentiate.")
def softmax_unshifted(A):
    return np.exp(A) / np.exp(A).sum(axis=1, keepdims=True)


@mistake("softmax", "You shift every row by the same number, so low rows become 0 over 0. Each needs its own maximum.")
def softmax_global_maximum(A):
    return np.exp(A - A.max()) / np.exp(A - A.max()).sum(axis=1, keepdims=True)


@mistake("softmax_error", f"Your error {SUM_NOT_MEAN}")
def softmax_error_averaged(W, Phi, labels):
    return softmax_error(W, Phi, labels) / len(Phi)


@mistake(
    "softmax_error",
    "On large scores, a probability rounds to 0 or an exponential overflows before you take the logarithm. Find the "
    "log probabilities directly, from the shifted scores.",
)
def log_of_softmax(W, Phi, labels):
    return -np.log(softmax(Phi @ W)[np.arange(len(Phi)), labels]).sum()


@mistake(
    "softmax_error",
    "Your error stops growing for a confidently wrong example, as it does with an epsilon or a clip. Find the log "
    "probabilities directly, from the shifted scores.",
)
def softmax_error_capped(W, Phi, labels):
    return -np.log(softmax(Phi @ W)[np.arange(len(Phi)), labels] + 1e-12).sum()


@mistake("softmax_gradient", f"Your gradient {SUM_NOT_MEAN}")
def softmax_gradient_averaged(W, Phi, labels):
    return softmax_gradient(W, Phi, labels) / len(Phi)


@mistake(
    "softmax_gradient",
    "Your targets and probabilities have different widths. If you count the classes from the labels, some may be "
    "missing there: W's shape says how many there are.",
)
def classes_counted_from_labels(W, Phi, labels):
    return Phi.T @ (softmax(Phi @ W) - np.eye(labels.max() + 1)[labels])


@mistake("chord_gaps", "Your gaps have the wrong sign. Take the error away from the chord's height.")
def gaps_negated(W_a, W_b, Phi, labels, fractions):
    return -chord_gaps(W_a, W_b, Phi, labels, fractions)


@mistake("chord_gaps", "You walk the chord backwards. A fraction of 0 is at W_a, and 1 is at W_b.")
def chord_reversed(W_a, W_b, Phi, labels, fractions):
    return chord_gaps(W_b, W_a, Phi, labels, fractions)
