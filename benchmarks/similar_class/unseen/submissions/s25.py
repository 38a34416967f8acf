from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Params = dict[str, Array]


@dataclass(frozen=True)
class Config:
    width: int = 96
    epochs: int = 45
    batch: int = 32
    step: float = 4e-3
    beta1: float = 0.9
    beta2: float = 0.999


class Adam:
    def __init__(self, like: Params, cfg: Config) -> None:
        self.cfg = cfg
        self.count = 0
        self.first = {k: np.zeros_like(v) for k, v in like.items()}
        self.second = {k: np.zeros_like(v) for k, v in like.items()}

    def direction(self, grads: Params) -> Params:
        self.count += 1
        out: Params = {}
        for name, g in grads.items():
            self.first[name] += (1 - self.cfg.beta1) * (g - self.first[name])
            self.second[name] += (1 - self.cfg.beta2) * (g * g - self.second[name])
            mean = self.first[name] / (1 - self.cfg.beta1**self.count)
            var = self.second[name] / (1 - self.cfg.beta2**self.count)
            out[name] = mean / (np.sqrt(var) + 1e-8)
        return out


def _chunks(indices: NDArray, size: int) -> Iterator[NDArray]:
    for lo in range(0, indices.size, size):
        yield indices[lo : lo + size]


def _log_softmax(scores: Array) -> Array:
    centred = scores - scores.max(axis=-1, keepdims=True)
    return centred - np.log(np.exp(centred).sum(axis=-1, keepdims=True))


def _glorot(shape: tuple[int, int], rng: np.random.Generator) -> Array:
    bound = np.sqrt(6.0 / sum(shape))
    return rng.uniform(low=-bound, high=bound, size=shape)


def sigmoid(a: Array) -> Array:
    return np.exp(-np.logaddexp(0.0, -a))


def sigmoid_backward(grad_z: Array, z: Array) -> Array:
    return grad_z * z * (1.0 - z)


def linear(X: Array, W: Array, b: Array) -> Array:
    return X @ W + b


def linear_backward(grad_out: Array, X: Array, W: Array) -> tuple[Array, Array, Array]:
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def softmax(scores: Array) -> Array:
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores: Array, y: NDArray) -> tuple[float, Array]:
    log_p = _log_softmax(scores)
    is_target = y[:, None] == np.arange(scores.shape[1])
    return float(-log_p[is_target].mean()), (np.exp(log_p) - is_target) / y.size


def init_params(n_in: int, n_hidden: int, n_out: int, rng: np.random.Generator) -> Params:
    return {
        "W1": _glorot((n_in, n_hidden), rng),
        "b1": np.zeros(n_hidden),
        "W2": _glorot((n_hidden, n_out), rng),
        "b2": np.zeros(n_out),
    }


def forward(params: Params, X: Array) -> tuple[Array, Array]:
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params: Params, X: Array) -> NDArray:
    logits, _ = forward(params, X)
    return np.argmax(logits, axis=-1)


def backward(params: Params, X: Array, y: NDArray) -> tuple[float, Params]:
    logits, hidden = forward(params, X)
    loss, upstream = softmax_cross_entropy(logits, y)
    upstream, *head = linear_backward(upstream, hidden, params["W2"])
    _, *body = linear_backward(sigmoid_backward(upstream, hidden), X, params["W1"])
    return loss, dict(zip(("W1", "b1", "W2", "b2"), body + head))


def sgd_step(params: Params, grads: Params, lr: float) -> Params:
    return {name: params[name] - lr * grads[name] for name in params}


def train(params: Params, X: Array, y: NDArray, orders: NDArray, lr: float, batch_size: int):
    history: list[float] = []
    for order in np.asarray(orders):
        for batch in _chunks(order, batch_size):
            _, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        logits, _ = forward(params, X)
        history.append(softmax_cross_entropy(logits, y)[0])
    return params, history


def fit_digits(X: Array, y: NDArray, rng: np.random.Generator) -> Params:
    cfg = Config()
    params = init_params(X.shape[1], cfg.width, 10, rng)
    optimiser = Adam(params, cfg)
    for _ in range(cfg.epochs):
        for batch in _chunks(rng.permutation(y.size), cfg.batch):
            _, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, optimiser.direction(grads), cfg.step)
    return params
