"""A model-written solution, made from the handout alone (README.md, GUIDE.md and the starter neural_net.py)."""

import numpy as np


def sigmoid(a):
    a = np.asarray(a, dtype=float)
    e = np.exp(-np.abs(a))
    return np.where(a >= 0, 1.0, e) / (1.0 + e)


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def _log_softmax(scores):
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(scores):
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    log_p = _log_softmax(scores)
    return float(-log_p[np.arange(n), y].mean()), (np.exp(log_p) - np.eye(k)[y]) / n


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    for layer, shape in (("1", (n_in, n_hidden)), ("2", (n_hidden, n_out))):
        r = np.sqrt(6.0 / sum(shape))
        params["W" + layer] = rng.uniform(-r, r, shape)
        params["b" + layer] = np.zeros(shape[1])
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, d_scores = softmax_cross_entropy(scores, y)
    grads = {}
    d_hidden, grads["W2"], grads["b2"] = linear_backward(d_scores, hidden, params["W2"])
    _, grads["W1"], grads["b1"] = linear_backward(sigmoid_backward(d_hidden, hidden), X, params["W1"])
    return loss, grads


def sgd_step(params, grads, lr):
    return {name: value - lr * grads[name] for name, value in params.items()}


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            params = sgd_step(params, backward(params, X[rows], y[rows])[1], lr)
        losses.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, np.array(losses)


def fit_digits(X, y, rng):
    params = init_params(X.shape[1], 48, 10, rng)
    orders = np.array([rng.permutation(len(X)) for _ in range(60)])
    return train(params, X, y, orders, 0.5, 20)[0]
