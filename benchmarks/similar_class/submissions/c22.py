"""Homework: digit classifier."""
import numpy as np


def init_params(n_in, n_hidden, n_out, rng):
    """Random weights, zero biases."""
    r_hidden = np.sqrt(6 / (n_in + n_hidden))
    r_output = np.sqrt(6 / (n_hidden + n_out))
    net = {}
    net['b1'] = np.zeros(n_hidden)
    net['b2'] = np.zeros(n_out)
    net['W1'] = rng.uniform(-r_hidden, r_hidden, (n_in, n_hidden))
    net['W2'] = rng.uniform(-r_output, r_output, (n_hidden, n_out))
    return net


def linear(X, W, b):
    return np.add(np.matmul(X, W), b)


def sigmoid(a):
    bottom = 1 + np.exp(-a)
    return 1 / bottom


def softmax(scores):
    """One row at a time."""
    probs = np.zeros(scores.shape)
    for n in range(len(scores)):
        row = scores[n]
        e = np.exp(row - np.max(row))
        probs[n] = e / np.sum(e)
    return probs


def forward(params, X):
    h = sigmoid(linear(X, params['W1'], params['b1']))
    s = linear(h, params['W2'], params['b2'])
    return s, h


def predict(params, X):
    fw = forward(params, X)
    return np.argmax(fw[0], axis=1)


def softmax_cross_entropy(scores, y):
    acc = 0
    g = softmax(scores)
    size = len(scores)
    for n in range(size):
        label = y[n]
        acc -= np.log(max(g[n][label], 1e-300))  # probability can underflow
        g[n][label] -= 1
    return acc / size, g / size


def linear_backward(grad_out, X, W):
    g_b = np.sum(grad_out, axis=0)
    g_x = np.matmul(grad_out, W.T)
    g_w = np.matmul(X.T, grad_out)
    return g_x, g_w, g_b


def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z


def backward(params, X, y):
    """Go through the layers in reverse."""
    g = {}
    fw = forward(params, X)
    ce = softmax_cross_entropy(fw[0], y)

    l2 = linear_backward(ce[1], fw[1], params['W2'])
    g['W2'] = l2[1]
    g['b2'] = l2[2]

    l1 = linear_backward(sigmoid_backward(l2[0], fw[1]), X, params['W1'])
    g['W1'] = l1[1]
    g['b1'] = l1[2]
    return ce[0], g


def sgd_step(params, grads, lr):
    after = {}
    for p in params:
        after[p] = params[p] - lr * grads[p]
    return after


def train(params, X, y, orders, lr, batch_size):
    log = []
    total = len(X)
    for e in range(len(orders)):
        left = 0
        while left < total:
            right = min(left + batch_size, total)
            rows = orders[e][left:right]
            bw = backward(params, X[rows], y[rows])
            params = sgd_step(params, bw[1], lr)
            left = right
        log.append(backward(params, X, y)[0])
    return params, log


def fit_digits(X, y, rng):
    passes = 35
    net = init_params(X.shape[1], 50, 10, rng)
    shuffles = np.zeros((passes, len(X)), dtype=int)
    for e in range(passes):
        shuffles[e] = rng.permutation(len(X))
    done = train(net, X, y, shuffles, 0.8, 20)
    return done[0]
