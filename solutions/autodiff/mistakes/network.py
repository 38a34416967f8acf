"""Known mistakes in the question `network`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import Tensor, cross_entropy, network_scores, value_and_grad

from autograder import mistake


@mistake("value_and_grad", "A parameter that the loss does not use has no gradient yet. Return zeros of its shape.")
def unused_parameter_gets_none(loss, params, *args):
    tensors = {name: Tensor(array) for name, array in params.items()}
    value = loss(tensors, *args)
    value.backward()
    return float(value.data), {name: tensor.grad for name, tensor in tensors.items()}


@mistake("value_and_grad", "Your value is still a Tensor, which keeps its whole graph alive. Return a plain number.")
def value_left_as_tensor(loss, params, *args):
    value, grads = value_and_grad(loss, params, *args)
    return Tensor(value), grads


def example_losses(shifted, y):
    return shifted.exp().sum(axis=1).log() - (shifted * np.eye(shifted.shape[1])[y]).sum(axis=1)


@mistake("cross_entropy", "Your loss is the sum over the examples. It should be their mean.")
def cross_entropy_sums(scores, y):
    return cross_entropy(scores, y) * len(y)


@mistake("cross_entropy", "Extreme scores make the loss NaN or infinite. Subtract each row's own maximum before exp.")
def maximum_not_subtracted(scores, y):
    return example_losses(scores, y).mean()


@mistake(
    "cross_entropy",
    "The loss is infinite at extreme scores: you take the log of something that rounds to 0. Shift each row by its own "
    "maximum, and find log-probabilities without forming the probabilities.",
)
def global_maximum_subtracted(scores, y):
    return example_losses(scores - scores.data.max(), y).mean()


@mistake(
    "cross_entropy",
    "The loss is right, but the true class's score is cut off from the graph. Whatever you read from .data is a "
    "constant, so pick that score out with Tensor operations.",
)
def true_score_detached(scores, y):
    shifted = scores - scores.data.max(axis=1, keepdims=True)
    return (shifted.exp().sum(axis=1).log() - shifted.data[np.arange(len(y)), y]).mean()


@mistake("network_scores", "Your scores leave out both biases.")
def biases_omitted(params, X):
    return (X @ params["W1"]).sigmoid() @ params["W2"]


@mistake("network_scores", "Your scores pass through a second sigmoid. The output layer is linear.")
def scores_squashed(params, X):
    return network_scores(params, X).sigmoid()
