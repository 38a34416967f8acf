from functools import partial, reduce
from itertools import accumulate
from operator import itemgetter

import numpy as np

KEYS = ("W1", "b1", "W2", "b2")
layer1, layer2 = itemgetter(*KEYS[:2]), itemgetter(*KEYS[2:])
fst, snd = itemgetter(0), itemgetter(1)


def chunks(n, xs):
    return (xs[i:i + n] for i in range(0, len(xs), n))


def rowwise(f, m):
    return f(m, axis=1, keepdims=True)


def sigmoid(a):
    return np.reciprocal(1.0 + np.exp(np.negative(a)))


def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z


def linear(X, W, b):
    return b + X @ W


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, np.add.reduce(grad_out)


def softmax(scores):
    weights = np.exp(scores - rowwise(np.max, scores))
    return weights / rowwise(np.sum, weights)


def softmax_cross_entropy(scores, y):
    centred = scores - rowwise(np.max, scores)
    surprise = np.log(rowwise(np.sum, np.exp(centred))) - centred
    truth = np.equal.outer(y, range(scores.shape[1]))
    return surprise[truth].mean(), (np.exp(-surprise) - truth) / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    def layer(i, o):
        r = np.sqrt(6 / (i + o))
        return rng.uniform(-r, r, (i, o)), np.zeros(o)

    return dict(zip(KEYS, layer(n_in, n_hidden) + layer(n_hidden, n_out)))


def forward(params, X):
    z = sigmoid(linear(X, *layer1(params)))
    return linear(z, *layer2(params)), z


def predict(params, X):
    return fst(forward(params, X)).argmax(axis=1)


def backward(params, X, y):
    s, z = forward(params, X)
    loss, ds = softmax_cross_entropy(s, y)
    dz, *top = linear_backward(ds, z, params["W2"])
    _, *bottom = linear_backward(sigmoid_backward(dz, z), X, params["W1"])
    return loss, dict(zip(KEYS, bottom + top))


def sgd_step(params, grads, lr):
    return {k: params[k] - lr * g for k, g in grads.items()}


def train(params, X, y, orders, lr, batch_size):
    # an epoch is a fold over batches; training is a scan over epochs
    def step(p, rows):
        return sgd_step(p, snd(backward(p, X[rows], y[rows])), lr)

    def epoch(p, order):
        return reduce(step, chunks(batch_size, order), p)

    trajectory = list(accumulate(orders, epoch, initial=params))
    return trajectory[-1], [fst(backward(p, X, y)) for p in trajectory[1:]]


def fit_digits(X, y, rng):
    shuffles = np.array(list(map(rng.permutation, [len(X)] * 60)))
    learn = partial(train, X=X, y=y, orders=shuffles, lr=0.9, batch_size=25)
    return fst(learn(init_params(64, 50, 10, rng)))
