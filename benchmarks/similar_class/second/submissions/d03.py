"""One-hidden-layer classifier."""
from __future__ import annotations

from typing import Iterator

import numpy as np

HIDDEN_UNITS = 96
BATCH_SIZE = 32
SCHEDULE = ((30, 1.5), (20, 0.5), (10, 0.1))  # (epochs, learning rate)


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    centred = scores - np.max(scores, axis=-1, keepdims=True)
    return centred - np.log(np.sum(np.exp(centred), axis=-1, keepdims=True))


def _glorot(fan_in: int, fan_out: int, rng) -> np.ndarray:
    limit = np.sqrt(6.0 / (fan_in + fan_out))
    return rng.uniform(low=-limit, high=limit, size=(fan_in, fan_out))


def _minibatches(X, y, order, size) -> Iterator[tuple]:
    """Yield consecutive batches; the last may be short."""
    for offset in range(0, len(order), size):
        rows = order[offset : offset + size]
        yield X[rows], y[rows]


def _mean_loss(params, X, y) -> float:
    return softmax_cross_entropy(forward(params, X)[0], y)[0]


def sigmoid(a):
    return np.exp(-np.logaddexp(0.0, -a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def softmax(scores):
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores, y):
    n_examples, n_classes = scores.shape
    targets = np.eye(n_classes)[y]
    log_probs = _log_softmax(scores)
    loss = float(-np.sum(targets * log_probs) / n_examples)
    return loss, (np.exp(log_probs) - targets) / n_examples


def init_params(n_in, n_hidden, n_out, rng):
    return {
        "W1": _glorot(n_in, n_hidden, rng),
        "b1": np.zeros(n_hidden),
        "W2": _glorot(n_hidden, n_out, rng),
        "b2": np.zeros(n_out),
    }


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=-1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    grads = {}
    loss, upstream = softmax_cross_entropy(scores, y)
    upstream, grads["W2"], grads["b2"] = linear_backward(upstream, hidden, params["W2"])
    upstream = sigmoid_backward(upstream, hidden)
    _, grads["W1"], grads["b1"] = linear_backward(upstream, X, params["W1"])
    return loss, grads


def sgd_step(params, grads, lr):
    return {name: value - lr * grads[name] for name, value in params.items()}


def train(params, X, y, orders, lr, batch_size):
    history = []
    for order in orders:
        for batch in _minibatches(X, y, order, batch_size):
            params = sgd_step(params, backward(params, *batch)[1], lr)
        history.append(_mean_loss(params, X, y))
    return params, history


def fit_digits(X, y, rng):
    n_examples, n_features = X.shape
    params = init_params(n_features, HIDDEN_UNITS, 10, rng)
    for epochs, lr in SCHEDULE:
        orders = np.stack([rng.permutation(n_examples) for _ in range(epochs)])
        params, _ = train(params, X, y, orders, lr, BATCH_SIZE)
    return params
