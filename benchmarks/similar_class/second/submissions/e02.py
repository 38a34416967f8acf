from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Params = dict[str, Array]


def sigmoid(a):
    return np.exp(-np.logaddexp(0.0, -a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def _log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(scores):
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores, y):
    log_probs = _log_softmax(scores)
    targets = np.eye(scores.shape[1])[y]
    nll = -np.take_along_axis(log_probs, y[:, None], axis=1)
    return float(nll.mean()), (np.exp(log_probs) - targets) / len(y)


def _glorot(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    limit = np.sqrt(6.0 / sum(shape))
    return rng.uniform(-limit, limit, size=shape)


def init_params(n_in, n_hidden, n_out, rng):
    return {
        "W1": _glorot((n_in, n_hidden), rng),
        "b1": np.zeros(n_hidden),
        "W2": _glorot((n_hidden, n_out), rng),
        "b2": np.zeros(n_out),
    }


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    scores, _ = forward(params, X)
    return scores.argmax(axis=-1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, *output_grads = linear_backward(grad_scores, hidden, params["W2"])
    _, *input_grads = linear_backward(sigmoid_backward(grad_hidden, hidden), X, params["W1"])
    return loss, dict(zip(("W1", "b1", "W2", "b2"), input_grads + output_grads))


def sgd_step(params, grads, lr):
    return {name: value - lr * grads[name] for name, value in params.items()}


def _minibatches(X: Array, y, order, size: int) -> Iterator[tuple]:
    for offset in range(0, len(order), size):
        rows = order[offset : offset + size]
        yield X[rows], y[rows]


def _mean_loss(params: Params, X: Array, y) -> float:
    return softmax_cross_entropy(forward(params, X)[0], y)[0]


def train(params, X, y, orders, lr, batch_size):
    history: list[float] = []
    for order in orders:
        for batch in _minibatches(X, y, order, batch_size):
            _, grads = backward(params, *batch)
            params = sgd_step(params, grads, lr)
        history.append(_mean_loss(params, X, y))
    return params, history


def fit_digits(X, y, rng):
    """Step-decay schedule; the slow tail damps the short final batch."""
    params: Params = init_params(X.shape[1], 64, 10, rng)
    for epochs, lr in ((30, 1.0), (20, 0.3), (10, 0.1)):
        orders = np.stack([rng.permutation(len(X)) for _ in range(epochs)])
        params, _ = train(params, X, y, orders, lr=lr, batch_size=32)
    return params
