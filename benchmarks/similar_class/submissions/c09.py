"""Layers are objects so that adding a second hidden layer later is a one-line change."""
from abc import ABC, abstractmethod

import numpy as np


class Layer(ABC):
    @abstractmethod
    def __call__(self, inputs): ...

    @abstractmethod
    def pull_back(self, grad, sink):
        """Record parameter gradients in sink and return the input gradient."""


class Dense(Layer):
    def __init__(self, store, index):
        self._store = store
        self._w_key = "W%d" % index
        self._b_key = "b%d" % index
        self._inputs = None

    def reset(self, fan_in, fan_out, rng):
        radius = np.sqrt(6 / (fan_in + fan_out))
        self._store[self._w_key] = rng.uniform(-radius, radius, (fan_in, fan_out))
        self._store[self._b_key] = np.zeros(fan_out)

    def __call__(self, inputs):
        self._inputs = inputs
        return linear(inputs, self._store[self._w_key], self._store[self._b_key])

    def pull_back(self, grad, sink):
        grad, sink[self._w_key], sink[self._b_key] = linear_backward(
            grad, self._inputs, self._store[self._w_key]
        )
        return grad


class Logistic(Layer):
    output = None

    def __call__(self, inputs):
        self.output = sigmoid(inputs)
        return self.output

    def pull_back(self, grad, sink):
        return sigmoid_backward(grad, self.output)


class Network:
    def __init__(self, params):
        self.layers = [Dense(params, 1), Logistic(), Dense(params, 2)]

    def run(self, signal):
        for layer in self.layers:
            signal = layer(signal)
        return signal

    def gradients(self, grad):
        sink = {}
        for layer in reversed(self.layers):
            grad = layer.pull_back(grad, sink)
        return sink


class Loader:
    def __init__(self, features, labels, order, size):
        self.features, self.labels = features, labels
        self.pending, self.size = order, size

    def __iter__(self):
        return self

    def __next__(self):
        if len(self.pending) == 0:
            raise StopIteration
        head, self.pending = self.pending[: self.size], self.pending[self.size :]
        return self.features[head], self.labels[head]


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    slope = z * (1 - z)
    return grad_z * slope


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return (grad_out @ W.T, X.T @ grad_out, np.sum(grad_out, axis=0))


def softmax(scores):
    unnormalised = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    return unnormalised / np.sum(unnormalised, axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    count, classes = scores.shape
    target = np.identity(classes)[y]
    partition = np.logaddexp.reduce(scores, axis=1, keepdims=True)
    loss = np.sum(target * (partition - scores)) / count
    return loss, (softmax(scores) - target) / count


def init_params(n_in, n_hidden, n_out, rng):
    store = {}
    Dense(store, 1).reset(n_in, n_hidden, rng)
    Dense(store, 2).reset(n_hidden, n_out, rng)
    return store


def forward(params, X):
    network = Network(params)
    scores = network.run(X)
    return scores, network.layers[1].output


def predict(params, X):
    return Network(params).run(X).argmax(axis=1)


def backward(params, X, y):
    network = Network(params)
    loss, seed = softmax_cross_entropy(network.run(X), y)
    return loss, network.gradients(seed)


def sgd_step(params, grads, lr):
    params.update({key: value - lr * grads[key] for key, value in params.items()})
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        for batch in Loader(X, y, order, batch_size):
            params = sgd_step(params, backward(params, *batch)[1], lr)
        loss, _ = softmax_cross_entropy(Network(params).run(X), y)
        losses.append(loss)
    return params, losses


def fit_digits(X, y, rng):
    params = init_params(X.shape[1], 60, int(y.max()) + 1, rng)
    for epochs, rate in ((30, 1.2), (20, 0.5), (10, 0.1)):
        schedule = np.vstack([rng.permutation(len(y)) for _ in range(epochs)])
        params, _ = train(params, X, y, schedule, rate, 30)
    return params
