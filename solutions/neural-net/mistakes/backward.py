"""Known mistakes in the question `backward`, model-written from general knowledge of such courses."""

import numpy as np
from neural_net import (
    backward,
    forward,
    linear,
    linear_backward,
    sigmoid,
    sigmoid_backward,
    softmax,
    softmax_cross_entropy,
)

from autograder import mistake


def hidden_sums(params, X):
    return linear(X, params["W1"], params["b1"])


def without(params, *names):
    return params | {name: np.zeros_like(params[name]) for name in names}


def backward_through(params, X, y, through_sigmoid):
    """backward, with through_sigmoid(grad_hidden, hidden) as its step back through the sigmoid."""
    loss, grads = backward(params, X, y)
    scores, hidden = forward(params, X)
    grad_a = through_sigmoid(softmax_cross_entropy(scores, y)[1] @ params["W2"].T, hidden)
    return loss, grads | {"W1": X.T @ grad_a, "b1": grad_a.sum(axis=0)}


def backward_from(params, X, hidden, loss, grad_scores):
    """backward, from the results of a forward pass."""
    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    _, grad_W1, grad_b1 = linear_backward(sigmoid_backward(grad_hidden, hidden), X, params["W1"])
    return loss, {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}


def backward_changing(params, X, y, change, names=("W1", "b1", "W2", "b2")):
    loss, grads = backward(params, X, y)
    return loss, grads | {name: change(grads[name]) for name in names}


@mistake("backward", "The gradient reaches the first layer without passing back through the sigmoid.")
def sigmoid_step_skipped(params, X, y):
    return backward_through(params, X, y, lambda grad, z: grad)


@mistake("backward", "The step back through the sigmoid is given the sigmoid's input. It needs its output.")
def slope_given_hidden_sums(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid_backward(grad, hidden_sums(params, X)))


@mistake("backward", "The hidden values go through the sigmoid again on the way back. They are already its output.")
def slope_given_sigmoid_of_hidden(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid_backward(grad, sigmoid(z)))


@mistake(
    "backward", "In the step back through the sigmoid, the gradient and the hidden values are in each other's places."
)
def slope_arguments_swapped(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid_backward(z, grad))


@mistake("backward", "The sigmoid's slope comes from hidden values that were recomputed without b1.")
def slope_without_bias(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid_backward(grad, sigmoid(X @ params["W1"])))


@mistake("backward", "The first layer gets the sigmoid's slope alone, without the gradient from the layer above.")
def slope_replaces_gradient(params, X, y):
    return backward_through(params, X, y, lambda grad, z: z * (1 - z))


@mistake("backward", "The gradient passes back through the sigmoid twice.")
def slope_applied_twice(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid_backward(sigmoid_backward(grad, z), z))


@mistake("backward", "The gradient from above is multiplied in twice. sigmoid_backward already includes it.")
def gradient_multiplied_twice(params, X, y):
    return backward_through(params, X, y, lambda grad, z: grad * sigmoid_backward(grad, z))


@mistake("backward", "The gradient goes through the sigmoid itself. On the way back it needs the sigmoid's slope.")
def sigmoid_of_gradient(params, X, y):
    return backward_through(params, X, y, lambda grad, z: sigmoid(grad))


@mistake("backward", "The first layer's gradient uses the slope of tanh, not that of the sigmoid.")
def hidden_slope_of_tanh(params, X, y):
    return backward_through(params, X, y, lambda grad, z: grad * (1 - z**2))


@mistake(
    "backward",
    "The first layer's gradient uses the hidden value as the sigmoid's slope. The slope has a second factor.",
)
def hidden_slope_lacks_complement(params, X, y):
    return backward_through(params, X, y, lambda grad, z: grad * z)


@mistake("backward", "The first layer's gradient uses only one of the two factors in the sigmoid's slope.")
def hidden_slope_lacks_z(params, X, y):
    return backward_through(params, X, y, lambda grad, z: grad * (1 - z))


@mistake(
    "backward",
    "Your gradients are N times too small, where N is the batch size. The gradient from softmax_cross_entropy is "
    "already averaged.",
)
def gradients_averaged_twice(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad / len(X))


@mistake(
    "backward",
    "Your bias gradients are N times too small, where N is the batch size. The gradient from softmax_cross_entropy "
    "is already averaged.",
)
def bias_gradients_averaged_twice(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad / len(X), ["b1", "b2"])


@mistake(
    "backward",
    "Your weight gradients are N times too small, where N is the batch size. The gradient from softmax_cross_entropy "
    "is already averaged.",
)
def weight_gradients_averaged_twice(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad / len(X), ["W1", "W2"])


@mistake(
    "backward", "Your gradients are N times too large, where N is the batch size. They are gradients of the mean loss."
)
def gradients_summed(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad * len(X))


@mistake(
    "backward", "Your gradients have the wrong sign. Return the gradient itself; sgd_step is what goes against it."
)
def gradients_negated(params, X, y):
    return backward_changing(params, X, y, lambda grad: -grad)


@mistake("backward", "Your weight gradients are transposed. Each must be shaped like its parameter.")
def weight_gradients_transposed(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad.T, ["W1", "W2"])


@mistake("backward", "Your bias gradients have an extra axis. Each must be shaped like its parameter.")
def bias_gradients_as_rows(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad[None], ["b1", "b2"])


@mistake("backward", "Each bias gradient is a single number: the sum runs over the units as well as the examples.")
def bias_gradients_one_number(params, X, y):
    return backward_changing(params, X, y, lambda grad: grad.sum(), ["b1", "b2"])


@mistake("backward", "Your bias gradients are zero. Biases are learned too.")
def bias_gradients_zero(params, X, y):
    return backward_changing(params, X, y, lambda grad: 0 * grad, ["b1", "b2"])


@mistake("backward", "The first layer's gradients are zero: the gradient never reaches it.")
def hidden_gradients_zero(params, X, y):
    return backward_changing(params, X, y, lambda grad: 0 * grad, ["W1", "b1"])


@mistake(
    "backward",
    "The gradient for b1 is taken before the step back through the sigmoid. It should come after, like that for W1.",
)
def hidden_bias_skips_sigmoid(params, X, y):
    loss, grads = backward(params, X, y)
    return loss, grads | {"b1": backward_through(params, X, y, lambda grad, z: grad)[1]["b1"]}


@mistake("backward", "The gradient for W2 uses the sigmoid's input. The second layer's input was the sigmoid's output.")
def output_weights_from_hidden_sums(params, X, y):
    loss, grads = backward(params, X, y)
    _, grad_scores = softmax_cross_entropy(forward(params, X)[0], y)
    return loss, grads | {"W2": hidden_sums(params, X).T @ grad_scores}


@mistake("backward", "The gradient for W2 is built from X. The second layer's input was the hidden values.")
def output_weights_from_inputs(params, X, y):
    loss, grads = backward(params, X, y)
    _, grad_scores = softmax_cross_entropy(forward(params, X)[0], y)
    return loss, grads | {"W2": X.T @ grad_scores}


@mistake("backward", "The gradient for W1 is built from the hidden values. The first layer's input was X.")
def hidden_weights_from_hidden(params, X, y):
    scores, hidden = forward(params, X)
    return backward_from(params, hidden, hidden, *softmax_cross_entropy(scores, y))


@mistake("backward", "The gradients for b1 and b2 are under each other's keys.")
def bias_gradients_swapped(params, X, y):
    loss, grads = backward(params, X, y)
    return loss, grads | {"b1": grads["b2"], "b2": grads["b1"]}


@mistake("backward", "The gradients for W1 and W2 are under each other's keys.")
def weight_gradients_swapped(params, X, y):
    loss, grads = backward(params, X, y)
    return loss, grads | {"W1": grads["W2"], "W2": grads["W1"]}


@mistake(
    "backward", "The two layers' gradients are under each other's keys. The first that you compute is the last layer's."
)
def layer_gradients_swapped(params, X, y):
    loss, grads = backward(params, X, y)
    return loss, {"W1": grads["W2"], "b1": grads["b2"], "W2": grads["W1"], "b2": grads["b1"]}


@mistake("backward", "Your gradients are right, but their keys must be exactly those of params.")
def gradient_keys_renamed(params, X, y):
    loss, grads = backward(params, X, y)
    return loss, {f"d{name}": grad for name, grad in grads.items()}


@mistake("backward", "The scores go through softmax before softmax_cross_entropy, which applies it again.")
def loss_given_probabilities(params, X, y):
    scores, hidden = forward(params, X)
    return backward_from(params, X, hidden, *softmax_cross_entropy(softmax(scores), y))


@mistake("backward", "The scores' gradient passes back through a sigmoid, but the output layer has none.")
def sigmoid_step_on_scores(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    return backward_from(params, X, hidden, loss, sigmoid_backward(grad_scores, scores))


@mistake("backward", "The scores themselves are sent backwards, not the loss's gradient with respect to them.")
def scores_as_gradient(params, X, y):
    scores, hidden = forward(params, X)
    return backward_from(params, X, hidden, softmax_cross_entropy(scores, y)[0], scores)


@mistake(
    "backward",
    "An (N, K) array is combined entry by entry with an (N, M) one. Going back, the gradient crosses the second "
    "layer before it reaches the sigmoid.",
)
def sigmoid_step_too_early(params, X, y):
    scores, hidden = forward(params, X)
    return sigmoid_backward(softmax_cross_entropy(scores, y)[1], hidden)


WRONG_LAYER = (
    "A matrix product pairs the K classes with the M hidden units. Check that each step back is given its own layer's "
    "weights and gradient, the right way round, and that you unpack forward's results in the right order."
)


@mistake("backward", WRONG_LAYER)
def output_layer_given_first_weights(params, X, y):
    return linear_backward(forward(params, X)[0], X, params["W1"])


@mistake("backward", WRONG_LAYER)
def output_layer_given_first_weights_in_dot(params, X, y):
    return np.dot(forward(params, X)[0], params["W1"].T)


@mistake("backward", WRONG_LAYER)
def hidden_layer_given_second_weights(params, X, y):
    return linear_backward(forward(params, X)[1], X, params["W2"])


@mistake("backward", WRONG_LAYER)
def hidden_layer_given_second_weights_in_dot(params, X, y):
    return np.dot(forward(params, X)[1], params["W2"].T)


@mistake(
    "backward",
    "Something shaped like W2 is sent back through the sigmoid. Check the order in which you unpack "
    "linear_backward's results.",
)
def weight_gradient_sent_back(params, X, y):
    return sigmoid_backward(params["W2"], forward(params, X)[1])


@mistake(
    "backward",
    "Something shaped like b2 is sent back through the sigmoid. Check the order in which you unpack "
    "linear_backward's results.",
)
def bias_gradient_sent_back(params, X, y):
    return sigmoid_backward(params["b2"], forward(params, X)[1])


@mistake("backward", "Your loss comes from a forward pass that leaves out the biases.")
def backward_ignores_biases(params, X, y):
    return backward(without(params, "b1", "b2"), X, y)


@mistake(
    "backward",
    "Your loss is N times too small, where N is the batch size. softmax_cross_entropy already takes the mean.",
)
def backward_loss_averaged_twice(params, X, y):
    loss, grads = backward(params, X, y)
    return loss / len(X), grads


@mistake("backward", "Your loss is N times too large, where N is the batch size: it should be a mean.")
def backward_loss_summed(params, X, y):
    loss, grads = backward(params, X, y)
    return loss * len(X), grads


@mistake("backward", "You return the gradients first. The loss comes first.")
def backward_outputs_swapped(params, X, y):
    return backward(params, X, y)[::-1]
