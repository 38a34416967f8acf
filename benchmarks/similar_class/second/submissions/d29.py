"""MLP with a tiny tape: each forward op records how to undo itself."""

import numpy as np


def sigmoid(a):
    decay = np.exp(-np.fabs(a))
    return np.where(a < 0, decay, 1.0) / (1.0 + decay)


def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    return grad_X, grad_W, grad_out.sum(axis=0)


def _stable_softmax(scores):
    z = scores - scores.max(axis=1, keepdims=True)
    ez = np.exp(z)
    partition = ez.sum(axis=1, keepdims=True)
    return ez / partition, z - np.log(partition)


def softmax(scores):
    p, _ = _stable_softmax(scores)
    return p


def softmax_cross_entropy(scores, y):
    p, logp = _stable_softmax(scores)
    is_label = np.arange(p.shape[1])[None, :] == y[:, None]
    return -logp[is_label].mean(), np.where(is_label, p - 1, p) / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    widths = (n_in, n_hidden, n_out)
    params = {}
    for depth, (fan_in, fan_out) in enumerate(zip(widths, widths[1:]), 1):
        bound = np.sqrt(6 / (fan_in + fan_out))
        params |= {
            f"W{depth}": rng.uniform(-bound, bound, (fan_in, fan_out)),
            f"b{depth}": np.zeros(fan_out),
        }
    return params


PIPELINE = [("W1", "b1"), None, ("W2", "b2")]  # None is the nonlinearity


def _trace(params, X):
    tape = [X]
    for op in PIPELINE:
        if op is None:
            tape.append(sigmoid(tape[-1]))
        else:
            w, b = op
            tape.append(linear(tape[-1], params[w], params[b]))
    return tape


def forward(params, X):
    *_, hidden, scores = _trace(params, X)
    return scores, hidden


def predict(params, X):
    return _trace(params, X)[-1].argmax(axis=1)


def backward(params, X, y):
    tape = _trace(params, X)
    loss, grad = softmax_cross_entropy(tape[-1], y)
    grads = {}
    for op in reversed(PIPELINE):
        produced = tape.pop()
        if op is None:
            grad = sigmoid_backward(grad, produced)
            continue
        w, b = op
        grad, grads[w], grads[b] = linear_backward(grad, tape[-1], params[w])
    return loss, grads


def sgd_step(params, grads, lr):
    return {name: theta - lr * grads[name] for name, theta in params.items()}


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        boundaries = range(batch_size, len(order), batch_size)
        for members in np.array_split(order, list(boundaries)):
            _, grads = backward(params, X[members], y[members])
            params = sgd_step(params, grads, lr)
        loss, _ = softmax_cross_entropy(_trace(params, X)[-1], y)
        losses.append(loss)
    return params, losses


def fit_digits(X, y, rng):
    """RMSProp; a little more accurate than plain SGD for me."""
    params = init_params(X.shape[1], 64, 10, rng)
    mean_sq = {name: np.zeros(theta.shape) for name, theta in params.items()}
    usable = len(X) - len(X) % 40
    for _ in range(60):
        for members in rng.permutation(len(X))[:usable].reshape(-1, 40):
            _, grads = backward(params, X[members], y[members])
            for name, g in grads.items():
                mean_sq[name] += 0.05 * (g ** 2 - mean_sq[name])
            scaled = {name: g / np.sqrt(mean_sq[name] + 1e-8) for name, g in grads.items()}
            params = sgd_step(params, scaled, 4e-3)
    return params
