"""One-hidden-layer perceptron with hand-written gradients."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingConfig:
    hidden_units: int = 96
    epochs: int = 70
    learning_rate: float = 0.8
    batch_size: int = 25

    def __post_init__(self) -> None:
        if min(self.hidden_units, self.epochs, self.batch_size) < 1:
            raise ValueError(f"sizes must be positive: {self}")

    def draw_orders(self, n_examples: int, rng: np.random.Generator) -> np.ndarray:
        identity = np.broadcast_to(np.arange(n_examples), (self.epochs, n_examples))
        return rng.permuted(identity.copy(), axis=1)


def _require_matrix(name: str, value: np.ndarray) -> None:
    if value.ndim != 2:
        raise ValueError(f"{name} must be 2-D, got shape {value.shape}")


def _minibatches(X, y, order, size) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for offset in range(0, len(order), size):
        selection = order[offset : offset + size]
        yield X[selection], y[selection]


def _glorot_uniform(fan_in: int, fan_out: int, rng) -> np.ndarray:
    limit = np.sqrt(6.0 / (fan_in + fan_out))
    return rng.uniform(low=-limit, high=limit, size=(fan_in, fan_out))


def sigmoid(a):
    """Piecewise form: the exponent is never positive."""
    decay = np.exp(-np.abs(a))
    return np.where(a >= 0, 1.0 / (1.0 + decay), decay / (1.0 + decay))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    _require_matrix("X", X)
    _require_matrix("W", W)
    return X @ W + b


def linear_backward(grad_out, X, W):
    _require_matrix("grad_out", grad_out)
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = grad_out.sum(axis=0)
    return grad_X, grad_W, grad_b


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    _require_matrix("scores", scores)
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(scores):
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores, y):
    log_probs = _log_softmax(scores)
    targets = (np.arange(y.size), y)
    residual = np.exp(log_probs)
    residual[targets] -= 1.0
    return float(-log_probs[targets].mean()), residual / y.size


def init_params(n_in, n_hidden, n_out, rng):
    return {
        "W1": _glorot_uniform(n_in, n_hidden, rng),
        "b1": np.zeros(n_hidden, dtype=np.float64),
        "W2": _glorot_uniform(n_hidden, n_out, rng),
        "b2": np.zeros(n_out, dtype=np.float64),
    }


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    scores, _ = forward(params, X)
    return scores.argmax(axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, upstream = softmax_cross_entropy(scores, y)

    grads: dict[str, np.ndarray] = {}
    upstream, grads["W2"], grads["b2"] = linear_backward(upstream, hidden, params["W2"])
    upstream = sigmoid_backward(upstream, hidden)
    _, grads["W1"], grads["b1"] = linear_backward(upstream, X, params["W1"])
    return loss, grads


def sgd_step(params, grads, lr):
    if mismatch := params.keys() ^ grads.keys():
        raise KeyError(f"params and grads disagree on {sorted(mismatch)}")
    return {name: params[name] - lr * grads[name] for name in params}


def _evaluate(params, X, y) -> float:
    scores, _ = forward(params, X)
    return softmax_cross_entropy(scores, y)[0]


def train(params, X, y, orders, lr, batch_size):
    history: list[float] = []
    for epoch, order in enumerate(orders, start=1):
        for inputs, labels in _minibatches(X, y, order, batch_size):
            _, grads = backward(params, inputs, labels)
            params = sgd_step(params, grads, lr)
        history.append(_evaluate(params, X, y))
        logger.debug("epoch %d: loss=%.5f", epoch, history[-1])
    return params, history


def fit_digits(X, y, rng):
    config = TrainingConfig()
    n_examples, n_features = X.shape
    fitted, history = train(
        params=init_params(n_features, config.hidden_units, 10, rng),
        X=X,
        y=y,
        orders=config.draw_orders(n_examples, rng),
        lr=config.learning_rate,
        batch_size=config.batch_size,
    )
    if not np.isfinite(history[-1]):
        raise FloatingPointError("training diverged")
    return fitted
