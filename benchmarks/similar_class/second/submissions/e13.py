import logging
from dataclasses import dataclass

import numpy as np

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hyperparameters:
    width: int = 56
    epochs: int = 80
    learning_rate: float = 0.5
    batch_size: int = 20


def _require(condition, message):
    if not condition:
        raise ValueError(message)


def sigmoid(a):
    values = np.asarray(a, dtype=np.float64)
    return np.exp(np.minimum(values, 0)) / (1 + np.exp(-np.abs(values)))


def sigmoid_backward(grad_z, z):
    _require(np.shape(grad_z) == np.shape(z), "shape mismatch")
    return grad_z * z * (1 - z)


def linear(X, W, b):
    _require(X.shape[1] == W.shape[0], f"cannot multiply {X.shape} by {W.shape}")
    return X @ W + b


def linear_backward(grad_out, X, W):
    return (
        grad_out @ W.T,
        X.T @ grad_out,
        np.sum(grad_out, axis=0),
    )


def _softmax_parts(scores):
    centered = scores - np.max(scores, axis=1, keepdims=True)
    unnormalized = np.exp(centered)
    return centered, unnormalized, np.sum(unnormalized, axis=1, keepdims=True)


def softmax(scores):
    _, unnormalized, normalizer = _softmax_parts(scores)
    return unnormalized / normalizer


def softmax_cross_entropy(scores, y):
    _require(len(scores) == len(y), "need one label per row")
    centered, unnormalized, normalizer = _softmax_parts(scores)
    rows = np.arange(len(y))
    per_example = np.log(normalizer).ravel() - centered[rows, y]
    gradient = unnormalized / normalizer
    np.subtract.at(gradient, (rows, y), 1.0)
    return float(np.mean(per_example)), gradient / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    layers = {"1": (n_in, n_hidden), "2": (n_hidden, n_out)}
    result = {}
    for suffix, (fan_in, fan_out) in layers.items():
        radius = np.sqrt(6 / (fan_in + fan_out))
        result["W" + suffix] = rng.uniform(-radius, radius, size=(fan_in, fan_out))
        result["b" + suffix] = np.zeros(fan_out)
    return result


def forward(params, X):
    activations = sigmoid(linear(X, W=params["W1"], b=params["b1"]))
    return linear(activations, W=params["W2"], b=params["b2"]), activations


def predict(params, X):
    scores, _ = forward(params, X)
    return np.argmax(scores, axis=1)


def backward(params, X, y):
    scores, activations = forward(params, X)
    loss, d_scores = softmax_cross_entropy(scores, y)

    d_activations, d_w2, d_b2 = linear_backward(d_scores, activations, params["W2"])
    d_sums = sigmoid_backward(d_activations, activations)
    _, d_w1, d_b1 = linear_backward(d_sums, X, params["W1"])

    gradients = {"W1": d_w1, "b1": d_b1, "W2": d_w2, "b2": d_b2}
    assert all(gradients[key].shape == params[key].shape for key in params)
    return loss, gradients


def sgd_step(params, grads, lr):
    _require(params.keys() == grads.keys(), "params and grads must share keys")
    return {key: params[key] - lr * grads[key] for key in params}


def _run_epoch(params, X, y, order, lr, batch_size):
    remaining = np.asarray(order)
    while remaining.size:
        batch, remaining = remaining[:batch_size], remaining[batch_size:]
        _, gradients = backward(params, X[batch], y[batch])
        params = sgd_step(params, gradients, lr)
    return params


def train(params, X, y, orders, lr, batch_size):
    _require(batch_size >= 1, "batch_size must be at least 1")
    losses = []
    for number, order in enumerate(orders, start=1):
        params = _run_epoch(params, X, y, order, lr, batch_size)
        loss, _ = backward(params, X, y)
        logger.debug("epoch %d/%d loss=%.4f", number, len(orders), loss)
        losses.append(loss)
    return params, losses


def fit_digits(X, y, rng):
    config = Hyperparameters()
    n_examples, n_features = X.shape
    orders = rng.permuted(np.tile(np.arange(n_examples), (config.epochs, 1)), axis=1)
    params, losses = train(
        init_params(n_features, config.width, int(y.max()) + 1, rng),
        X,
        y,
        orders,
        config.learning_rate,
        config.batch_size,
    )
    if not np.isfinite(losses[-1]):
        raise RuntimeError("training diverged")
    return params
