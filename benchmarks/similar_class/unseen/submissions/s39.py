from functools import partial, reduce
from itertools import accumulate
from operator import itemgetter

import numpy as np

fst, snd = itemgetter(0), itemgetter(1)
layer1, layer2 = itemgetter("W1", "b1"), itemgetter("W2", "b2")
by_row = lambda f, m: np.apply_along_axis(f, 1, m)


def sigmoid(a):
    return np.exp(np.minimum(a, 0)) / (1 + np.exp(-abs(a)))


def sigmoid_backward(grad_z, z):
    return reduce(np.multiply, (grad_z, z, 1 - z))


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, reduce(np.add, grad_out, 0.0)


def log_normalise(v):
    return (w := v - v.max()) - np.log(np.exp(w).sum())


def softmax(scores):
    return np.exp(by_row(log_normalise, scores))


def softmax_cross_entropy(scores, y):
    logs = by_row(log_normalise, scores)
    return (
        -np.mean([row[k] for row, k in zip(logs, y)]),
        (np.exp(logs) - np.identity(logs.shape[1])[y]) / len(y),
    )


def init_params(n_in, n_hidden, n_out, rng):
    def draw(*shape):
        return rng.uniform(-(r := np.sqrt(6 / sum(shape))), r, shape)

    weights = {"W1": draw(n_in, n_hidden), "W2": draw(n_hidden, n_out)}
    return weights | {k.replace("W", "b"): np.zeros(w.shape[1]) for k, w in weights.items()}


def forward(params, X):
    z = sigmoid(linear(X, *layer1(params)))
    return linear(z, *layer2(params)), z


def predict(params, X):
    return by_row(np.argmax, fst(forward(params, X)))


def backward(params, X, y):
    s, z = forward(params, X)
    loss, s_bar = softmax_cross_entropy(s, y)
    z_bar, w2_bar, b2_bar = linear_backward(s_bar, z, params["W2"])
    w1_bar, b1_bar = linear_backward(sigmoid_backward(z_bar, z), X, params["W1"])[1:]
    return loss, {"W1": w1_bar, "b1": b1_bar, "W2": w2_bar, "b2": b2_bar}


def sgd_step(params, grads, lr):
    return dict(map(lambda k: (k, params[k] - lr * grads[k]), params))


def train(params, X, y, orders, lr, batch_size):
    def step(p, rows):
        return sgd_step(p, snd(backward(p, X[rows], y[rows])), lr)

    def epoch(p, order):
        return reduce(step, (order[i:][:batch_size] for i in range(0, len(order), batch_size)), p)

    states = list(accumulate(orders, epoch, initial=params))
    return states[-1], [fst(backward(p, X, y)) for p in states[1:]]


def fit_digits(X, y, rng):
    run = partial(train, X=X, y=y, lr=1.25, batch_size=25)
    return fst(run(init_params(64, 42, 10, rng), orders=list(map(rng.permutation, [len(y)] * 24))))
