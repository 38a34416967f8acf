import itertools
import math
from types import SimpleNamespace

import numpy as np


def sigmoid(a):
    return (np.tanh(np.divide(a, 2)) + 1) / 2


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    grad_b = grad_out.sum(axis=0)
    return grad_out @ W.T, X.T @ grad_out, grad_b


def softmax(scores):
    mass = np.exp(scores - np.max(scores, axis=-1)[..., None])
    return mass / np.linalg.norm(mass, ord=1, axis=-1)[..., None]


def softmax_cross_entropy(scores, y):
    truth = tuple(zip(*enumerate(y)))
    ceiling = np.max(scores, axis=-1)
    evidence = np.log(np.exp(scores - ceiling[..., None]).sum(axis=-1)) + ceiling
    innovation = softmax(scores)
    innovation[truth] -= 1
    return math.fsum(evidence - scores[truth]) / len(y), innovation / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    net = SimpleNamespace(b1=np.zeros(n_hidden), b2=np.zeros(n_out))
    net.W1 = rng.uniform(-1, 1, size=(n_in, n_hidden))
    net.W1 *= math.sqrt(6 / (n_in + n_hidden))
    net.W2 = rng.uniform(-1, 1, size=(n_hidden, n_out))
    net.W2 *= math.sqrt(6 / (n_hidden + n_out))
    return vars(net)


def forward(params, X):
    net = SimpleNamespace(**params)
    features = sigmoid(linear(X, net.W1, net.b1))
    return linear(features, net.W2, net.b2), features


def predict(params, X):
    scores, _ = forward(params, X)
    return np.argmax(scores, axis=-1)


def backward(params, X, y):
    net, grad = SimpleNamespace(**params), SimpleNamespace()
    scores, features = forward(params, X)
    cost, signal = softmax_cross_entropy(scores, y)
    signal, grad.W2, grad.b2 = linear_backward(signal, features, net.W2)
    _, grad.W1, grad.b1 = linear_backward(sigmoid_backward(signal, features), X, net.W1)
    return cost, vars(grad)


def sgd_step(params, grads, lr):
    stepped = {}
    for field, current in params.items():
        stepped[field] = current - lr * grads[field]
    return stepped


def train(params, X, y, orders, lr, batch_size):
    starts = range(0, X.shape[0], batch_size)
    costs = []
    for order, start in itertools.product(orders, starts):
        picked = order[start:start + batch_size]
        params = sgd_step(params, backward(params, X[picked], y[picked])[1], lr)
        if start == starts[-1]:
            costs.append(backward(params, X, y)[0])
    return params, costs


def cosine(peak, steps):
    for step in range(steps):
        yield peak * (1 + math.cos(math.pi * step / steps)) / 2


def fit_digits(X, y, rng):
    # RMSprop, annealed
    params = init_params(64, 96, 10, rng)
    power = dict.fromkeys(params, 0.0)
    for rate in cosine(0.01, 3000):
        picked = rng.choice(len(X), 48, replace=False)
        _, grads = backward(params, X[picked], y[picked])
        for field, g in grads.items():
            power[field] += 0.05 * (g**2 - power[field])
            grads[field] = g / np.sqrt(power[field] + 1e-10)
        params = sgd_step(params, grads, rate)
    return params
