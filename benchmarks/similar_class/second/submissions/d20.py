from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Config:
    width: int = 72
    epochs: int = 40
    batch: int = 32
    lr: float = 0.25
    momentum: float = 0.85


class Batches:
    """Iterates over a dataset in a given order."""

    def __init__(self, X, y, order, size):
        self.X = X
        self.y = y
        self.order = order
        self.size = size
        self.cursor = 0

    def __iter__(self):
        return self

    def __next__(self):
        if self.cursor >= len(self.order):
            raise StopIteration
        ids = self.order[self.cursor:self.cursor + self.size]
        self.cursor += self.size
        return self.X[ids], self.y[ids]


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    derivative = z * (1 - z)
    return derivative * grad_z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    d_input = grad_out @ W.T
    d_weight = X.T @ grad_out
    d_bias = np.sum(grad_out, axis=0)
    return d_input, d_weight, d_bias


def softmax(scores):
    stable = scores - np.max(scores, axis=1, keepdims=True)
    return np.exp(stable) / np.sum(np.exp(stable), axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    count = len(y)
    stable = scores - np.max(scores, axis=1, keepdims=True)
    normaliser = np.log(np.sum(np.exp(stable), axis=1))
    mask = np.zeros(scores.shape)
    np.put_along_axis(mask, y.reshape(count, 1), 1, axis=1)
    per_example = normaliser - np.sum(stable * mask, axis=1)
    return np.average(per_example), (softmax(scores) - mask) / count


def make_layer(inputs, outputs, rng):
    spread = np.sqrt(6 / (inputs + outputs))
    weight = rng.uniform(-spread, spread, size=(inputs, outputs))
    bias = np.zeros(outputs)
    return weight, bias


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    params["W1"], params["b1"] = make_layer(n_in, n_hidden, rng)
    params["W2"], params["b2"] = make_layer(n_hidden, n_out, rng)
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, W=params["W1"], b=params["b1"]))
    output = linear(hidden, W=params["W2"], b=params["b2"])
    return output, hidden


def predict(params, X):
    output, _hidden = forward(params, X)
    return output.argmax(axis=1)


def backward(params, X, y):
    output, hidden = forward(params, X)
    loss, signal = softmax_cross_entropy(output, y)
    grads = {}
    for layer, layer_input in [(2, hidden), (1, X)]:
        signal, d_weight, d_bias = linear_backward(signal, layer_input, params["W%d" % layer])
        grads["W%d" % layer] = d_weight
        grads["b%d" % layer] = d_bias
        if layer > 1:
            signal = sigmoid_backward(signal, layer_input)
    return loss, grads


def sgd_step(params, grads, lr):
    for name, gradient in grads.items():
        params[name] = params[name] - lr * gradient
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        for inputs, labels in Batches(X, y, order, batch_size):
            _, grads = backward(params, inputs, labels)
            params = sgd_step(params, grads, lr)
        output, _ = forward(params, X)
        full_loss, _ = softmax_cross_entropy(output, y)
        losses.append(full_loss)
    return params, losses


def fit_digits(X, y, rng):
    cfg = Config()
    params = init_params(64, cfg.width, 10, rng)
    velocity = dict.fromkeys(params, 0.0)
    for _ in range(cfg.epochs):
        for inputs, labels in Batches(X, y, rng.permutation(len(X)), cfg.batch):
            if len(labels) < cfg.batch // 2:
                continue  # too noisy
            _, grads = backward(params, inputs, labels)
            for name in velocity:
                velocity[name] = cfg.momentum * velocity[name] + grads[name]
            params = sgd_step(params, velocity, cfg.lr)
    return params
