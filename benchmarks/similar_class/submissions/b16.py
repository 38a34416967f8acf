from functools import reduce
from itertools import count, takewhile

import numpy as np


def sigmoid(a):
    """R -> (0, 1). By symmetry it suffices to evaluate at |a|."""
    upper = 1 / (1 + np.exp(-abs(a)))
    return 1 / 2 + np.sign(a) * (upper - 1 / 2)


def sigmoid_backward(grad_z, z):
    """Completing the square, z(1 - z) = 1/4 - (z - 1/2)^2."""
    return (1 / 4 - (z - 1 / 2) ** 2) * grad_z


def linear(X, W, b):
    return X.dot(W) + b


def linear_backward(grad_out, X, W):
    return grad_out.dot(W.T), X.T.dot(grad_out), grad_out.sum(0)


def representative(S):
    """Softmax is constant on cosets of span(1); choose the one with maximum 0."""
    return S - S.max(1, keepdims=True)


def to_simplex(V):
    return V / np.linalg.norm(V, ord=1, axis=1, keepdims=True)


def softmax(scores):
    return to_simplex(np.exp(representative(scores)))


def softmax_cross_entropy(scores, y):
    R = representative(scores)
    indicator = y[:, None] == np.arange(R.shape[1])
    phi = np.log(np.exp(R).sum(1)) - R.sum(1, where=indicator)
    return phi.mean(), (softmax(R) - indicator) / phi.size


def init_params(n_in, n_hidden, n_out, rng):
    shapes = [(n_in, n_hidden), (n_hidden, n_out)]
    radii = [(6 / (m + n)) ** (1 / 2) for m, n in shapes]
    W1, W2 = [rng.uniform(-r, r, s) for r, s in zip(radii, shapes)]
    b1, b2 = [np.zeros(n) for _, n in shapes]
    return dict(W1=W1, b1=b1, W2=W2, b2=b2)


def composite(X, W1, b1, W2, b2):
    image = sigmoid(linear(X, W1, b1))
    return linear(image, W2, b2), image


def forward(params, X):
    return composite(X, **params)


def predict(params, X):
    return np.argmax(composite(X, **params)[0], 1)


def backward(params, X, y):
    """Pull the covector back along each map in turn."""
    S, image = forward(params, X)
    value, omega = softmax_cross_entropy(S, y)
    omega, W2, b2 = linear_backward(omega, image, params["W2"])
    omega, W1, b1 = linear_backward(sigmoid_backward(omega, image), X, params["W1"])
    return value, dict(W1=W1, b1=b1, W2=W2, b2=b2)


def sgd_step(params, grads, lr):
    return {k: params[k] - lr * g for k, g in grads.items()}


def train(params, X, y, orders, lr, batch_size):
    def descend(point, block):
        return sgd_step(point, backward(point, X[block], y[block])[1], lr)

    def blocks(order):
        return takewhile(len, (order[i:i + batch_size] for i in count(0, batch_size)))

    values = []
    for order in orders:
        params = reduce(descend, blocks(order), params)
        values.append(backward(params, X, y)[0])
    return params, values


def fit_digits(X, y, rng):
    """Step sizes of order n^(-1/2), ten epochs for each n."""
    def stage(point, n):
        orders = np.array([rng.permutation(y.size) for _ in range(10)])
        return train(point, X, y, orders, 2 / np.sqrt(n), 25)[0]

    return reduce(stage, range(1, 7), init_params(64, 42, 10, rng))
