import os
import sys
from itertools import islice
from typing import NamedTuple, Optional

import numpy as np

VERBOSE = bool(os.environ.get("NN_VERBOSE"))


class Checkpoint(NamedTuple):
    val_loss: float
    epoch: int
    weights: dict


class EarlyStopping:
    def __init__(self, patience: int):
        self.patience = patience
        self.best: Optional[Checkpoint] = None

    def should_stop(self, epoch: int, val_loss: float, weights: dict) -> bool:
        if self.best is None or val_loss < self.best.val_loss:
            snapshot = {k: w.copy() for k, w in weights.items()}
            self.best = Checkpoint(val_loss, epoch, snapshot)
        return epoch - self.best.epoch >= self.patience


def batched(iterable, n):
    # itertools.batched is 3.12+
    it = iter(iterable)
    while chunk := list(islice(it, n)):
        yield chunk


def stratified_split(y, fraction, rng):
    held = np.zeros(len(y), dtype=bool)
    for cls in np.unique(y):
        candidates = np.flatnonzero(y == cls)
        held[rng.choice(candidates, int(fraction * len(candidates)), replace=False)] = True
    return ~held, held


def sigmoid(a):
    return np.exp(-np.logaddexp(0.0, -a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    d_input = grad_out @ W.T
    d_weight = X.T @ grad_out
    return d_input, d_weight, grad_out.sum(axis=0)


def softmax(scores):
    exps = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exps / exps.sum(axis=1, keepdims=True)


def cross_entropy(scores, y) -> float:
    peak = scores.max(axis=1, keepdims=True)
    total = np.exp(scores - peak).sum(axis=1)
    correct = scores[np.arange(len(y)), y]
    return float(np.mean(peak.ravel() + np.log(total) - correct))


def softmax_cross_entropy(scores, y):
    d_scores = softmax(scores)
    d_scores[np.arange(len(y)), y] -= 1
    return cross_entropy(scores, y), d_scores / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    limits = np.sqrt(6 / np.array([n_in + n_hidden, n_hidden + n_out]))
    return dict(
        W1=rng.uniform(-limits[0], limits[0], (n_in, n_hidden)),
        b1=np.zeros(n_hidden),
        W2=rng.uniform(-limits[1], limits[1], (n_hidden, n_out)),
        b2=np.zeros(n_out),
    )


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    grads = dict.fromkeys(params)
    scores, hidden = forward(params, X)
    loss, d_scores = softmax_cross_entropy(scores, y)
    d_hidden, grads["W2"], grads["b2"] = linear_backward(d_scores, hidden, params["W2"])
    d_preact = sigmoid_backward(d_hidden, hidden)
    grads["W1"], grads["b1"] = linear_backward(d_preact, X, params["W1"])[1:]
    return loss, grads


def sgd_step(params, grads, lr):
    for name in params:
        params[name] -= lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    def epochs():
        for order in orders:
            for chunk in batched(order, batch_size):
                _, grads = backward(params, X[chunk], y[chunk])
                sgd_step(params, grads, lr)
            yield cross_entropy(forward(params, X)[0], y)

    return params, list(epochs())


def fit_digits(X, y, rng):
    fit, val = stratified_split(y, 0.1, rng)
    weights = init_params(X.shape[1], 72, 10, rng)
    stopper = EarlyStopping(patience=15)
    for epoch in range(200):
        train(weights, X[fit], y[fit], [rng.permutation(int(fit.sum()))], 0.7, 24)
        val_loss = cross_entropy(forward(weights, X[val])[0], y[val])
        if VERBOSE:
            print(f"{epoch:3d} val={val_loss:.4f}", file=sys.stderr)
        if stopper.should_stop(epoch, val_loss, weights):
            break
    return stopper.best.weights
