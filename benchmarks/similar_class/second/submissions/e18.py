import numpy as np
import copy


def sigmoid(a):
    z = np.exp(a) / (np.exp(a) + 1)
    z = np.nan_to_num(z, nan=1.0)  # inf/inf for big a, should be 1
    return z


def sigmoid_backward(grad_z, z):
    return grad_z * z - grad_z * z * z


def linear(X, W, b):
    XW = X.dot(W)
    out = XW + b
    return out


def linear_backward(grad_out, X, W):
    N, D = X.shape
    M = W.shape[1]
    grad_W = np.zeros((D, M))
    grad_b = np.zeros(M)
    for n in range(N):
        grad_W = grad_W + np.outer(X[n], grad_out[n])
        grad_b = grad_b + grad_out[n]
    grad_X = grad_out.dot(W.T)
    return grad_X, grad_W, grad_b


def softmax(scores):
    # like Boltzmann populations
    boltz = np.exp(scores - np.max(scores))
    Q = boltz.sum(axis=1, keepdims=True)
    return boltz / Q


def softmax_cross_entropy(scores, y):
    N = len(scores)
    rel = scores - np.max(scores)
    lnQ = np.log(np.exp(rel).sum(axis=1))
    correct = np.array([rel[n, y[n]] for n in range(N)])
    loss = -(1 / N) * (correct - lnQ).sum()

    t = np.zeros(scores.shape)
    t[list(range(N)), y] = 1
    grad_scores = (1 / N) * (softmax(scores) - t)
    return loss, grad_scores


def get_r(fan_in, fan_out):
    return np.sqrt(6) / np.sqrt(fan_in + fan_out)


def init_params(n_in, n_hidden, n_out, rng):
    params = {
        'W1': rng.uniform(-get_r(n_in, n_hidden), get_r(n_in, n_hidden), size=(n_in, n_hidden)),
        'b1': np.array([0.0] * n_hidden),
        'W2': rng.uniform(-get_r(n_hidden, n_out), get_r(n_hidden, n_out), size=(n_hidden, n_out)),
        'b2': np.array([0.0] * n_out),
    }
    return params


def forward(params, X):
    step1 = linear(X, params['W1'], params['b1'])
    step2 = sigmoid(step1)
    step3 = linear(step2, params['W2'], params['b2'])
    return step3, step2


def predict(params, X):
    result = forward(params, X)
    labels = result[0].argmax(axis=1)
    return labels


def backward(params, X, y):
    grads = copy.deepcopy(params)  # same keys and shapes

    S, Z = forward(params, X)
    loss, dS = softmax_cross_entropy(S, y)

    dZ, dW, db = linear_backward(dS, Z, params['W2'])
    grads['W2'][:] = dW
    grads['b2'][:] = db

    dA = sigmoid_backward(dZ, Z)

    dX, dW, db = linear_backward(dA, X, params['W1'])
    grads['W1'][:] = dW
    grads['b1'][:] = db
    return loss, grads


def sgd_step(params, grads, lr):
    new = copy.deepcopy(params)
    for item in new:
        new[item] -= lr * grads[item]
    return new


def train(params, X, y, orders, lr, batch_size):
    all_losses = []
    for row in orders:
        start = 0
        stop = batch_size
        finished = False
        while not finished:
            if stop >= len(row):
                stop = len(row)
                finished = True
            Xb = np.take(X, row[start:stop], axis=0)
            yb = np.take(y, row[start:stop])
            loss, grads = backward(params, Xb, yb)
            params = sgd_step(params, grads, lr)
            start = stop
            stop = stop + batch_size
        S, Z = forward(params, X)
        all_losses.append(softmax_cross_entropy(S, y)[0])
    return params, all_losses


def fit_digits(X, y, rng):
    # run 1: 16 units 0.1 -> too low
    # run 2: 32 units 0.5 -> borderline
    hidden_units = 42
    epochs = 35
    learning_rate = 0.9
    batch = 25
    start_params = init_params(64, hidden_units, 10, rng)
    orders = np.array([rng.permutation(X.shape[0]) for e in range(epochs)])
    final_params, all_losses = train(start_params, X, y, orders, learning_rate, batch)
    return final_params
