from functools import partial, reduce
from itertools import accumulate, islice
from operator import itemgetter

import numpy as np

KEYS = "W1", "b1", "W2", "b2"
unpack = itemgetter(*KEYS)
rowmax = partial(np.max, axis=1, keepdims=True)
rowsum = partial(np.sum, axis=1, keepdims=True)


def chunked(xs, n):
    it = iter(xs)
    return iter(lambda: list(islice(it, n)), [])


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return b + X @ W


def linear_backward(grad_out, X, W):
    return (grad_out @ W.T, X.T @ grad_out, sum(grad_out))


def softmax(scores):
    ws = np.exp(scores - rowmax(scores))
    return ws / rowsum(ws)


def softmax_cross_entropy(scores, y):
    hot = y[:, None] == np.arange(scores.shape[1])
    surprisal = np.logaddexp.reduce(scores, axis=1) - scores[hot]
    return surprisal.mean(), (softmax(scores) - hot) / y.size


def init_params(n_in, n_hidden, n_out, rng):
    layer = lambda i, o: (rng.uniform(-1, 1, (i, o)) * (6 / (i + o)) ** .5, np.zeros(o))
    return dict(zip(KEYS, layer(n_in, n_hidden) + layer(n_hidden, n_out)))


def forward(params, X):
    w1, b1, w2, b2 = unpack(params)
    return linear(z := sigmoid(linear(X, w1, b1)), w2, b2), z


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    w1, _, w2, _ = unpack(params)
    s, z = forward(params, X)
    loss, ds = softmax_cross_entropy(s, y)
    top = linear_backward(ds, z, w2)
    bottom = linear_backward(sigmoid_backward(top[0], z), X, w1)
    return loss, dict(zip(KEYS, bottom[1:] + top[1:]))


def sgd_step(params, grads, lr):
    return {k: params[k] - lr * g for k, g in grads.items()}


def train(params, X, y, orders, lr, batch_size):
    def step(p, ids):
        return sgd_step(p, backward(p, X[ids], y[ids])[1], lr)

    def epoch(p, order):
        return reduce(step, chunked(order, batch_size), p)

    states = list(accumulate(orders, epoch, initial=params))
    return states[-1], [backward(p, X, y)[0] for p in states[1:]]


def fit_digits(X, y, rng):
    orders = list(map(rng.permutation, [y.size] * 50))
    return train(init_params(64, 40, 10, rng), X, y, orders, .7, 20)[0]
