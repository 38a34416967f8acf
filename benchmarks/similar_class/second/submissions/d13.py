from functools import reduce
from operator import itemgetter

import numpy as np

KEYS = ("W1", "b1", "W2", "b2")
unpack = itemgetter(*KEYS)


def chunks(xs, n):
    return [xs[i:i + n] for i in range(0, len(xs), n)]


def rowwise(f, m):
    return f(m, axis=1, keepdims=True)


def sigmoid(a):
    return np.reciprocal(1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * (1 - z) * z


def linear(X, W, b):
    return b + X @ W


def linear_backward(grad_out, X, W):
    return (grad_out @ W.T, X.T @ grad_out, np.add.reduce(grad_out))


def softmax(scores):
    weights = np.exp(scores - rowwise(np.max, scores))
    return weights / rowwise(np.sum, weights)


def softmax_cross_entropy(scores, y):
    s = scores - rowwise(np.max, scores)
    surprise = np.log(rowwise(np.sum, np.exp(s))) - s
    truth = np.equal.outer(y, range(s.shape[1]))
    return surprise[truth].mean(), (softmax(s) - truth) / len(s)


def init_params(n_in, n_hidden, n_out, rng):
    def layer(m, n):
        r = (6 / (m + n)) ** 0.5
        return rng.uniform(-r, r, (m, n)), np.zeros(n)

    return dict(zip(KEYS, layer(n_in, n_hidden) + layer(n_hidden, n_out)))


def forward(params, X):
    w1, b1, w2, b2 = unpack(params)
    z = sigmoid(linear(X, w1, b1))
    return linear(z, w2, b2), z


def predict(params, X):
    s, _ = forward(params, X)
    return s.argmax(axis=1)


def backward(params, X, y):
    w1, _, w2, _ = unpack(params)
    s, z = forward(params, X)
    loss, ds = softmax_cross_entropy(s, y)
    outer = linear_backward(ds, z, w2)
    inner = linear_backward(sigmoid_backward(outer[0], z), X, w1)
    return loss, dict(zip(KEYS, inner[1:] + outer[1:]))


def sgd_step(params, grads, lr):
    return {k: v - lr * grads[k] for k, v in params.items()}


def train(params, X, y, orders, lr, batch_size):
    def step(p, rows):
        _, g = backward(p, X[rows], y[rows])
        return sgd_step(p, g, lr)

    states = [params]
    for order in orders:
        states.append(reduce(step, chunks(order, batch_size), states[-1]))
    return states[-1], [backward(p, X, y)[0] for p in states[1:]]


def fit_digits(X, y, rng):
    def epoch(p, rate):
        return train(p, X, y, [rng.permutation(len(y))], rate, 24)[0]

    return reduce(epoch, np.geomspace(2.0, 0.2, 45), init_params(64, 56, 10, rng))
