"""The layers that you wrote before, finished. There is nothing to write here, but read it first."""

from copy import deepcopy

import numpy as np


class Layer:
    """What every layer has. By itself, it passes everything through.

    Attributes:
        params: a dict of the arrays that are learned by gradient descent.
        grads: a dict with their gradients, which `backward` sets.
        statistics: a dict of the arrays that are measured during training, and have no gradient.
        is_first: whether it is the first of a Network, so that nobody needs its grad_X.
    """

    def __init__(self, **params):
        self.params = {name: np.array(value, dtype=float) for name, value in params.items()}
        self.grads = {}
        self.statistics = {}
        self.is_first = False

    def forward(self, X, training):
        """Return the output for a batch. `training` is True in training mode, and False in evaluation mode."""
        return X

    def backward(self, grad_out):
        """Set `grads` and return grad_X, for the latest call of `forward`."""
        return grad_out


class Linear(Layer):
    """From (N, D) to (N, M), with W of shape (D, M) and b of shape (M,)."""

    def __init__(self, W, b):
        super().__init__(W=W, b=b)

    def forward(self, X, training):
        self.inputs = X
        return np.dot(X, self.params["W"]) + self.params["b"]

    def backward(self, grad_out):
        self.grads = {"W": np.dot(np.transpose(self.inputs), grad_out), "b": np.sum(grad_out, axis=0)}
        return np.inner(grad_out, self.params["W"])


class ReLU(Layer):
    def forward(self, X, training):
        self.is_on = np.greater(X, 0)
        return self.is_on * X

    def backward(self, grad_out):
        return self.is_on * grad_out


class Flatten(Layer):
    """From (N, C, H, V) to (N, C * H * V)."""

    def forward(self, X, training):
        self.input_shape = np.shape(X)
        return np.reshape(X, (len(X), -1))

    def backward(self, grad_out):
        return np.reshape(grad_out, self.input_shape)


class Network:
    """A list of layers. A parameter's name is its layer's position and its own name, such as "0.W" or "2.b"."""

    def __init__(self, layers):
        self.layers = list(layers)
        self.layers[0].is_first = True

    def scores(self, X, training):
        """The last layer's output, (N, K)."""
        signal = X
        for each in self.layers:
            signal = each.forward(signal, training)
        return np.asarray(signal)

    def loss(self, X, y):
        """The mean softmax cross-entropy, in evaluation mode."""
        return _cross_entropy(self.scores(X, training=False), y)[0]

    def predict(self, X):
        """The labels, (N,), in evaluation mode."""
        return np.argmax(self.scores(X, training=False), axis=1)

    def gradients(self, X, y):
        """The gradient of the mean softmax cross-entropy for each parameter, by name, in training mode."""
        _, signal = _cross_entropy(self.scores(X, training=True), y)
        for each in self.layers[::-1]:
            signal = each.backward(signal)
        return {f"{i}.{name}": each.grads[name] for i, each in enumerate(self.layers) for name in each.params}

    def get_params(self):
        """A new dict of the parameters, by name."""
        return {f"{i}.{name}": value for i, each in enumerate(self.layers) for name, value in each.params.items()}

    def set_params(self, params):
        for full_name, value in params.items():
            position, name = full_name.split(".")
            self.layers[int(position)].params[name] = np.array(value, dtype=float)

    def snapshot(self):
        """A copy of all that the network has learned and measured, for `restore`."""
        return deepcopy([(each.params, each.statistics) for each in self.layers])

    def restore(self, snapshot):
        for each, (params, statistics) in zip(self.layers, deepcopy(snapshot)):
            each.params, each.statistics = params, statistics


def random_linear(n_in, n_out, rng):
    """A Linear layer with He's starting weights."""
    return Linear(rng.standard_normal((n_in, n_out)) * (2 / n_in) ** 0.5, np.zeros(n_out))


def _cross_entropy(scores, y):
    log_p = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    is_label = np.equal.outer(y, np.arange(scores.shape[1]))
    return -log_p[is_label].mean(), (np.exp(log_p) - is_label) / len(scores)
