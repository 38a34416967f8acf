import itertools

import numpy as np


def sigmoid(a):
    softplus = np.maximum(-a, 0) + np.log1p(np.exp(-np.abs(a)))
    return np.exp(-softplus)


def sigmoid_backward(grad_z, z):
    return -grad_z * z * (z - 1)


def linear(X, W, b):
    return X @ W + b[np.newaxis]


def linear_backward(grad_out, X, W):
    return np.inner(grad_out, W), np.inner(X.T, grad_out.T), np.sum(grad_out, 0)


def softmax(scores):
    u = np.exp(scores - np.max(scores, 1, keepdims=True))
    return u * np.sum(u, 1, keepdims=True) ** -1


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    u = scores - np.max(scores, 1, keepdims=True)
    f = np.log(np.sum(np.exp(u), 1)) - u.ravel()[k * np.arange(n) + y]
    return np.mean(f), softmax(scores) / n - np.eye(k)[y] / n


def init_params(n_in, n_hidden, n_out, rng):
    xi = rng.uniform(-1, 1, n_hidden * (n_in + n_out))
    head, tail = np.split(xi, [n_in * n_hidden])
    return {
        "W1": head.reshape(n_in, -1) / np.sqrt((n_in + n_hidden) / 6),
        "b1": np.zeros(n_hidden),
        "W2": tail.reshape(-1, n_out) / np.sqrt((n_hidden + n_out) / 6),
        "b2": np.zeros(n_out),
    }


def forward(params, X):
    phi = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(phi, params["W2"], params["b2"]), phi


def predict(params, X):
    s, phi = forward(params, X)
    return np.argmax(s, 1)


def backward(params, X, y):
    s, phi = forward(params, X)
    f, lam = softmax_cross_entropy(s, y)  # lam: adjoint variable
    upper = linear_backward(lam, phi, params["W2"])
    lower = linear_backward(sigmoid_backward(upper[0], phi), X, params["W1"])
    return f, dict(zip("W1 b1 W2 b2".split(), lower[1:] + upper[1:]))


def sgd_step(params, grads, lr):
    return axpy(-lr, grads, params)


def axpy(alpha, x, y):
    return {key: alpha * x[key] + y[key] for key in y}


def train(params, X, y, orders, lr, batch_size):
    fs = []
    for order in orders:
        stream = iter(order)
        while block := list(itertools.islice(stream, batch_size)):
            f, g = backward(params, X[block], y[block])
            params = sgd_step(params, g, lr)
        f, g = backward(params, X, y)
        fs.append(f)
    return params, np.array(fs)


def fit_digits(X, y, rng):
    """Nesterov's accelerated gradient on the full objective, with gradient restarts."""
    x = previous = init_params(64, 32, 10, rng)
    k = 0
    for _ in range(400):
        move = axpy(-1, previous, x)
        lookahead = axpy(k / (k + 3), move, x)
        f, g = backward(lookahead, X, y)
        uphill = sum(np.vdot(g[key], move[key]) for key in g) > 0
        k = 0 if uphill else k + 1
        previous, x = x, sgd_step(lookahead, g, 0.5)
        if f < 0.02:
            break
    return x
