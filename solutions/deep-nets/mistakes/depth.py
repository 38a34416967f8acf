"""Known mistakes in the question `depth`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import (
    ELU,
    Linear,
    Network,
    ReLU,
    Sigmoid,
    Tanh,
    compare_activations,
    gradient_norms,
    softmax_cross_entropy,
    train,
)

from autograder import mistake


@mistake("gradient_norms", "Your norms run from the last layer to the first. List them in the network's order.")
def norms_reversed(net, X, y):
    return gradient_norms(net, X, y)[::-1]


@mistake("gradient_norms", "Your values are the squares of the norms. Take the root.")
def norms_squared(net, X, y):
    return np.square(gradient_norms(net, X, y))


@mistake("gradient_norms", "Every norm is zero. A layer's grad_W is filled in only by a backward pass.")
def norms_without_backward(net, X, y):
    return [np.linalg.norm(layer.grad_W) for layer in net.layers if isinstance(layer, Linear)]


@mistake(
    "gradient_norms",
    "You measure each matrix's largest singular value, which is what numpy's norm of order 2 means for a matrix. Use "
    "the root of the sum of squares.",
)
def spectral_norms(net, X, y):
    gradient_norms(net, X, y)
    return [np.linalg.norm(layer.grad_W, 2) for layer in net.layers if isinstance(layer, Linear)]


def curves_of(make_layers, *arguments):
    activations = {"sigmoid": Sigmoid, "tanh": Tanh, "relu": ReLU, "elu": ELU}
    return {
        name: train(Network(make_layers(kind)), softmax_cross_entropy, *arguments) for name, kind in activations.items()
    }


@mistake(
    "compare_activations",
    "Each network starts where the one before it finished. All four need new Linear layers.",
)
def runs_share_layers(weights, *arguments):
    linears = [Linear(W, np.zeros(W.shape[1])) for W in weights]
    return curves_of(lambda kind: [layer for linear in linears for layer in (linear, kind())][:-1], *arguments)


@mistake(
    "compare_activations",
    "Your networks end with an activation. The last Linear layer's outputs go straight to the loss.",
)
def runs_end_with_activation(weights, *arguments):
    return curves_of(lambda kind: [layer for W in weights for layer in (Linear(W, 0 * W[0]), kind())], *arguments)


@mistake(
    "compare_activations",
    'Check the keys of your dict: they are "sigmoid", "tanh", "relu" and "elu", in small letters.',
)
def curves_keyed_by_class_name(*arguments):
    return dict(zip(["Sigmoid", "Tanh", "ReLU", "ELU"], compare_activations(*arguments).values()))
