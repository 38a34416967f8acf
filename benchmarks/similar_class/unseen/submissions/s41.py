"""Neural network assignment."""
import math

import numpy as np


def random_weights(height, width, rng):
    w = np.zeros((height, width))
    limit = math.sqrt(6.0 / (height + width))
    for a in range(height):
        for b in range(width):
            w[a, b] = rng.uniform(-limit, limit)
    return w


def init_params(n_in, n_hidden, n_out, rng):
    return {"W1": random_weights(n_in, n_hidden, rng), "W2": random_weights(n_hidden, n_out, rng),
            "b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def linear(X, W, b):
    out = np.dot(X, W)
    for n in range(out.shape[0]):
        out[n] += b
    return out


def softmax(scores):
    n_rows, n_cols = scores.shape
    probs = np.zeros((n_rows, n_cols))
    for n in range(n_rows):
        denom = 0.0
        c = max(scores[n])
        for k in range(n_cols):
            probs[n, k] = math.exp(scores[n, k] - c)
            denom += probs[n, k]
        for k in range(n_cols):
            probs[n, k] = probs[n, k] / denom
    return probs


def forward(params, X):
    z = sigmoid(linear(X, params["W1"], params["b1"]))
    s = linear(z, params["W2"], params["b2"])
    return s, z


def predict(params, X):
    s, z = forward(params, X)
    return np.argmax(s, axis=1)


def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z


def linear_backward(grad_out, X, W):
    d_w = np.dot(np.transpose(X), grad_out)
    d_x = np.dot(grad_out, np.transpose(W))
    d_b = np.zeros(W.shape[1])
    for unit in range(W.shape[1]):
        d_b[unit] = np.sum(grad_out[:, unit])
    return d_x, d_w, d_b


def softmax_cross_entropy(scores, y):
    acc = 0.0
    d_s = softmax(scores)
    n_rows, n_cols = scores.shape
    for n in range(n_rows):
        label = y[n]
        d_s[n, label] -= 1.0
        denom = 0.0
        c = max(scores[n])
        for k in range(n_cols):
            denom += math.exp(scores[n, k] - c)
        acc += math.log(denom) - (scores[n, label] - c)
    return acc / n_rows, d_s / n_rows


def backward(params, X, y):
    s, z = forward(params, X)
    loss, d_s = softmax_cross_entropy(s, y)
    top = linear_backward(d_s, z, params["W2"])
    d_a = sigmoid_backward(top[0], z)
    bottom = linear_backward(d_a, X, params["W1"])
    return loss, {"W1": bottom[1], "b1": bottom[2], "W2": top[1], "b2": top[2]}


def sgd_step(params, grads, lr):
    for p in ["W1", "W2", "b1", "b2"]:
        params[p] = params[p] - lr * grads[p]
    return params


def train(params, X, y, orders, lr, batch_size):
    history = []
    for e in range(len(orders)):
        lo = 0
        while lo < len(X):
            hi = lo + batch_size
            if hi > len(X):
                hi = len(X)
            picked = orders[e][lo:hi]
            lo = hi
            _, grads = backward(params, X[picked], y[picked])
            params = sgd_step(params, grads, lr)
        value, _ = backward(params, X, y)
        history.append(value)
    return params, history


def fit_digits(X, y, rng):
    model = init_params(64, 30, 10, rng)
    perms = np.zeros((20, len(X)), dtype=int)
    for i in range(20):
        perms[i] = rng.permutation(len(X))
    model, history = train(model, X, y, perms, 0.9, 25)
    return model
