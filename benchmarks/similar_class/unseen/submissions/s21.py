"""One-hidden-layer classifier, with input validation."""

import logging

import numpy as np

log = logging.getLogger(__name__)


def _matrix(value, name):
    value = np.asarray(value, dtype=float)
    if value.ndim != 2:
        raise ValueError(f"{name} must be 2-D, got shape {value.shape}")
    return value


def sigmoid(a):
    """Logistic function, evaluated piecewise so that it never overflows."""
    a = np.asarray(a, dtype=float)
    return np.piecewise(a, [a < 0], [lambda v: np.exp(v) / (np.exp(v) + 1), lambda v: 1 / (np.exp(-v) + 1)])


def sigmoid_backward(grad_z, z):
    """Chain rule through the logistic function."""
    if np.shape(grad_z) != np.shape(z):
        raise ValueError("grad_z and z differ in shape")
    return grad_z * z * (1 - z)


def linear(X, W, b):
    """Affine map."""
    X, W = _matrix(X, "X"), _matrix(W, "W")
    if X.shape[1] != W.shape[0]:
        raise ValueError(f"cannot multiply {X.shape} by {W.shape}")
    return X @ W + b


def linear_backward(grad_out, X, W):
    """Gradients of the affine map."""
    upstream = _matrix(grad_out, "grad_out")
    return upstream @ _matrix(W, "W").T, _matrix(X, "X").T @ upstream, upstream.sum(axis=0)


def softmax(scores, *, return_log=False):
    """Row-wise softmax, or its logarithm."""
    scores = _matrix(scores, "scores")
    safe = scores - np.expand_dims(scores.max(axis=1), 1)
    totals = np.expand_dims(np.exp(safe).sum(axis=1), 1)
    if return_log:
        return safe - np.log(totals)
    return np.exp(safe) / totals


def softmax_cross_entropy(scores, y):
    """Mean negative log likelihood and its gradient."""
    count, classes = np.shape(scores)
    if np.max(y) >= classes:
        raise ValueError("label out of range")
    flat_targets = np.arange(count) * classes + y
    loss = -softmax(scores, return_log=True).flat[flat_targets].mean()
    gradient = softmax(scores)
    gradient.flat[flat_targets] -= 1
    return float(loss), gradient / count


def init_params(n_in, n_hidden, n_out, rng):
    """Glorot weights and zero biases."""
    if min(n_in, n_hidden, n_out) < 1:
        raise ValueError("sizes must be positive")
    params = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    for key, rows, cols in [("W1", n_in, n_hidden), ("W2", n_hidden, n_out)]:
        radius = np.sqrt(6 / (rows + cols))
        params[key] = rng.uniform(-radius, radius, size=(rows, cols))
    return params


def forward(params, X):
    """Scores and hidden activations."""
    pre_activation = linear(X, W=params["W1"], b=params["b1"])
    activation = sigmoid(pre_activation)
    return linear(activation, W=params["W2"], b=params["b2"]), activation


def predict(params, X):
    """Most likely class."""
    scores, _hidden = forward(params, X)
    return scores.argmax(axis=1).astype(int)


def backward(params, X, y):
    """Loss and parameter gradients."""
    grads = dict.fromkeys(params)
    scores, activation = forward(params, X)
    loss, d_scores = softmax_cross_entropy(scores, y)
    d_activation, grads["W2"], grads["b2"] = linear_backward(d_scores, X=activation, W=params["W2"])
    d_pre = sigmoid_backward(d_activation, z=activation)
    grads["W1"], grads["b1"] = linear_backward(d_pre, X=X, W=params["W1"])[1:]
    return loss, grads


def sgd_step(params, grads, lr):
    """One descent step."""
    missing = params.keys() - grads.keys()
    if missing:
        raise KeyError(f"no gradient for {sorted(missing)}")
    return {key: value - lr * grads[key] for key, value in params.items()}


def train(params, X, y, orders, lr, batch_size):
    """Minibatch SGD in the given orders."""
    if batch_size <= 0:
        raise ValueError("batch_size must be positive")
    losses = []
    for number, order in enumerate(orders, 1):
        for offset in range(0, len(order), batch_size):
            members = order[offset:offset + batch_size]
            params = sgd_step(params, backward(params, X[members], y[members])[1], lr)
        epoch_loss, _ = softmax_cross_entropy(forward(params, X)[0], y)
        log.debug("epoch %d: loss %.4f", number, epoch_loss)
        losses.append(epoch_loss)
    return params, losses


def fit_digits(X, y, rng):
    """Train until the loss is small, undoing any epoch that makes it worse."""
    best = init_params(X.shape[1], 56, 10, rng)
    best_loss, rate = np.inf, 1.0
    for _attempt in range(90):
        candidate, (loss,) = train(best, X, y, [rng.permutation(len(X))], rate, 20)
        if loss < best_loss:
            best, best_loss = candidate, loss
        else:
            rate *= 0.9
            log.info("lowering the rate to %g", rate)
        if best_loss < 0.015:
            break
    return best
