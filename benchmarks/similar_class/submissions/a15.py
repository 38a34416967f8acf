import copy

import numpy as np


def sigmoid(a):
    a = np.asarray(a, dtype=np.float64)
    z = np.empty_like(a)
    pos = a > 0
    neg = ~pos
    z[pos] = 1 / (1 + np.exp(-a[pos]))
    z[neg] = np.exp(a[neg]) / (1 + np.exp(a[neg]))
    return z


def sigmoid_backward(grad_z, z):
    grad_a = np.array(grad_z, dtype=np.float64)
    grad_a *= z
    grad_a *= 1 - z
    return grad_a


def linear(X, W, b):
    return np.add(X @ W, b)


def linear_backward(grad_out, X, W):
    grad_b = grad_out.sum(axis=0)
    grad_W = X.T @ grad_out
    grad_X = grad_out @ W.T
    return grad_X, grad_W, grad_b


def exp_parts(scores):
    """everything that softmax and the loss both need"""
    lowered = scores - np.expand_dims(scores.max(axis=1), 1)
    raised = np.exp(lowered)
    norm = np.expand_dims(raised.sum(axis=1), 1)
    return lowered, raised, norm


def softmax(scores):
    _, raised, norm = exp_parts(scores)
    return raised / norm


def softmax_cross_entropy(scores, y):
    lowered, raised, norm = exp_parts(scores)
    nll = np.log(norm) - lowered
    dscores = raised / norm
    acc = 0.0
    for cell in enumerate(y):  # (row, label) works as an index
        acc += nll[cell]
        dscores[cell] -= 1
    return acc / len(y), dscores / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    params = {
        "W1": np.zeros((n_in, n_hidden)),
        "b1": np.zeros(n_hidden),
        "W2": np.zeros((n_hidden, n_out)),
        "b2": np.zeros(n_out),
    }
    for arr in params.values():
        if arr.ndim == 2:
            r = np.sqrt(6 / (arr.shape[0] + arr.shape[1]))
            arr += rng.uniform(-r, r, arr.shape)
    return params


def forward(params, X):
    h_in = linear(X, params["W1"], params["b1"])
    h_out = sigmoid(h_in)
    return linear(h_out, params["W2"], params["b2"]), h_out


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    out, h_out = forward(params, X)
    loss, upstream = softmax_cross_entropy(out, y)
    grads = {}
    for tag, seen in (("2", h_out), ("1", X)):
        upstream, dw, db = linear_backward(upstream, seen, params["W" + tag])
        grads.update({"W" + tag: dw, "b" + tag: db})
        if tag == "2":
            upstream = sigmoid_backward(upstream, h_out)
    return loss, grads


def sgd_step(params, grads, lr):
    stepped = copy.deepcopy(params)
    for k in stepped:
        stepped[k] -= lr * grads[k]
    return stepped


def train(params, X, y, orders, lr, batch_size):
    curve = [None] * len(orders)
    steps = (len(X) + batch_size - 1) // batch_size
    for ep in range(len(orders)):
        for st in range(steps):
            pick = orders[ep][st * batch_size:][:batch_size]
            grads = backward(params, X[pick], y[pick])[1]
            params = sgd_step(params, grads, lr)
        curve[ep] = softmax_cross_entropy(forward(params, X)[0], y)[0]
    return params, curve


def fit_digits(X, y, rng):
    rate = 1.8
    current = init_params(64, 56, 10, rng)
    lowest = np.inf
    for _ in range(70):
        shuffle = rng.permutation(len(X)).reshape(1, len(X))
        attempt, (loss,) = train(current, X, y, shuffle, rate, 26)
        if loss < lowest:
            current, lowest = attempt, loss
        else:
            # got worse: throw the epoch away and slow down
            rate *= 0.8
        if rate < 0.02:
            break
    return current
