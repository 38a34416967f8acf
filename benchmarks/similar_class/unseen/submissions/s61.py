#!/usr/bin/env python3
import argparse
from collections import defaultdict
from types import SimpleNamespace

import numpy as np

DEFAULTS = dict(hidden=96, epochs=60, batch=50, lr=0.25, momentum=0.85, keep=0.85)


def sigmoid(a):
    return np.exp(-np.logaddexp(np.zeros_like(a), -a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=-2)


def softmax(scores):
    t = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return t / t.sum(axis=-1, keepdims=True)


def softmax_cross_entropy(scores, y):
    hot = np.indices(scores.shape)[1] == y[..., None]
    xent = np.logaddexp.reduce(scores - scores[hot][..., None], axis=-1)
    return xent.mean(), (softmax(scores) - hot) / xent.size


def init_params(n_in, n_hidden, n_out, rng):
    def make(*dims):
        if len(dims) == 1:
            return np.zeros(dims)
        r = np.sqrt(6 / sum(dims))
        return rng.uniform(-r, r, dims)

    return dict(W1=make(n_in, n_hidden), b1=make(n_hidden), W2=make(n_hidden, n_out), b2=make(n_out))


def forward(params, X, mask=1.0):
    p = SimpleNamespace(**params)
    z = sigmoid(linear(X, p.W1, p.b1))
    return linear(z * mask, p.W2, p.b2), z


def predict(params, X):
    s, _ = forward(params, X)
    return s.argmax(axis=-1)


def backward(params, X, y, mask=1.0):
    p, d = SimpleNamespace(**params), SimpleNamespace()
    s, z = forward(params, X, mask)
    loss, ds = softmax_cross_entropy(s, y)
    dz, d.W2, d.b2 = linear_backward(ds, z * mask, p.W2)
    _, d.W1, d.b1 = linear_backward(sigmoid_backward(dz * mask, z), X, p.W1)
    return loss, vars(d)


def sgd_step(params, grads, lr):
    return {k: params[k] - lr * grads[k] for k in params}


def feed(X, y, order, n):
    while order.size:
        head, order = np.split(order, [n])
        yield X[head], y[head]


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in np.array(orders):
        for xb, yb in feed(X, y, order, batch_size):
            params = sgd_step(params, backward(params, xb, yb)[1], lr)
        losses.append(backward(params, X, y)[0])
    return params, losses


def fit_digits(X, y, rng, **overrides):
    hp = SimpleNamespace(**{**DEFAULTS, **overrides})
    params, buf = init_params(64, hp.hidden, 10, rng), defaultdict(float)
    for _ in range(hp.epochs):
        for xb, yb in feed(X, y, rng.permutation(len(y)), hp.batch):
            mask = rng.binomial(1, hp.keep, (len(yb), hp.hidden)) / hp.keep
            for k, g in backward(params, xb, yb, mask)[1].items():
                buf[k] = hp.momentum * buf[k] + g
            params = sgd_step(params, buf, hp.lr)
    return params


def main():
    import course_data

    cli = argparse.ArgumentParser()
    for flag, value in DEFAULTS.items():
        cli.add_argument(f"--{flag}", type=type(value), default=value)
    X, y = course_data.load_digits()
    params = fit_digits(X[:-300], y[:-300], np.random.default_rng(), **vars(cli.parse_args()))
    print((predict(params, X[-300:]) == y[-300:]).mean())


if __name__ == "__main__":
    main()
