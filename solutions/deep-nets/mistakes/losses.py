"""Known mistakes in the question `losses`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import binary_cross_entropy, quadratic_loss, softmax_cross_entropy

from autograder import mistake


@mistake("quadratic_loss", "You average over the outputs as well as the examples. Sum over the outputs.")
def quadratic_mean_over_outputs(outputs, targets):
    loss, grad = quadratic_loss(outputs, targets)
    return loss / outputs.shape[1], grad / outputs.shape[1]


@mistake("quadratic_loss", "The loss and its gradient are both twice too large: this loss has a factor of one half.")
def quadratic_no_half(outputs, targets):
    loss, grad = quadratic_loss(outputs, targets)
    return 2 * loss, 2 * grad


@mistake("quadratic_loss", "The gradient has the wrong sign. An output above its target should get a positive one.")
def quadratic_gradient_negated(outputs, targets):
    return quadratic_loss(targets, outputs)


@mistake("quadratic_loss", "The loss is a mean over the examples, but the gradient is that of their sum.")
def quadratic_gradient_not_averaged(outputs, targets):
    return quadratic_loss(outputs, targets)[0], outputs - targets


@mistake(
    "binary_cross_entropy",
    "The scores are a column and the labels are flat, so numpy pairs every score with every label. Give them the "
    "same shape first.",
)
def binary_broadcasts_labels(scores, y):
    return np.mean(np.logaddexp(0, scores) - y * scores), (1 / (1 + np.exp(-scores)) - y) / len(y)


@mistake(
    "binary_cross_entropy",
    "Only the examples of class 1 count towards your loss. Those of class 0 have a term too.",
)
def binary_omits_class_zero(scores, y):
    return np.mean(y * np.logaddexp(0, -scores[:, 0])), binary_cross_entropy(scores, y)[1]


@mistake(
    "binary_cross_entropy",
    "Extreme scores make a probability round to 0 or 1, and its logarithm is lost. Find the loss from the scores "
    "themselves.",
)
def binary_log_of_probability(scores, y):
    p = 1 / (1 + np.exp(-scores[:, 0]))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), binary_cross_entropy(scores, y)[1]


@mistake(
    "binary_cross_entropy",
    "The loss is infinite for extreme scores: an exponential overflows, or a probability rounds to 0, before you "
    "take the logarithm.",
)
def binary_exponential_overflows(scores, y):
    return np.mean(np.log(1 + np.exp(scores[:, 0])) - y * scores[:, 0]), binary_cross_entropy(scores, y)[1]


@mistake("binary_cross_entropy", "The gradient is flat. Like the scores, it must be a column.")
def binary_gradient_flat(scores, y):
    loss, grad = binary_cross_entropy(scores, y)
    return loss, grad.ravel()


@mistake("softmax_cross_entropy", "The loss is a mean over the examples, but the gradient is that of their sum.")
def softmax_gradient_not_averaged(scores, y):
    loss, grad = softmax_cross_entropy(scores, y)
    return loss, grad * len(y)


@mistake(
    "softmax_cross_entropy",
    "Extreme scores give NaN. Shift each row by its own maximum before you take exponentials.",
)
def softmax_not_shifted(scores, y):
    p = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    return -np.log(p[np.arange(len(y)), y]).mean(), (p - np.eye(scores.shape[1])[y]) / len(y)
