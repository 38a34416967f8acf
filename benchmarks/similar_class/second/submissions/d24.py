import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    dz_da = z * (1 - z)
    grad_a = grad_z * dz_da
    return grad_a


def linear(X, W, b):
    out = X @ W + b
    return out


def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    c = np.max(scores, axis=1, keepdims=True)
    exp_s = np.exp(scores - c)
    sum_exp = np.sum(exp_s, axis=1, keepdims=True)
    return exp_s / sum_exp


def softmax_cross_entropy(scores, y):
    N = len(y)
    K = scores.shape[1]

    c = np.max(scores, axis=1, keepdims=True)
    sum_exp = np.sum(np.exp(scores - c), axis=1, keepdims=True)
    log_p = (scores - c) - np.log(sum_exp)

    t = np.zeros((N, K))
    total = 0
    for n in range(N):
        t[n][y[n]] = 1
        total += log_p[n][y[n]]

    loss = -total / N
    p = softmax(scores)
    grad_scores = (p - t) / N
    return loss, grad_scores


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    r1 = np.sqrt(6 / (n_in + n_hidden))
    r2 = np.sqrt(6 / (n_hidden + n_out))
    params["W1"] = rng.uniform(-r1, r1, size=(n_in, n_hidden))
    params["b1"] = np.zeros(n_hidden)
    params["W2"] = rng.uniform(-r2, r2, size=(n_hidden, n_out))
    params["b2"] = np.zeros(n_out)
    return params


def forward(params, X):
    A = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(A)
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    labels = np.argmax(scores, axis=1)
    return labels


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)

    # S -> Z -> A
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_A = sigmoid_backward(grad_Z, hidden)
    grad_X, grad_W1, grad_b1 = linear_backward(grad_A, X, params["W1"])

    grads = {}
    grads["W1"] = grad_W1
    grads["b1"] = grad_b1
    grads["W2"] = grad_W2
    grads["b2"] = grad_b2
    return loss, grads


def sgd_step(params, grads, lr):
    new_params = {}
    for key in params:
        new_params[key] = params[key] - lr * grads[key]
    return new_params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    N = X.shape[0]
    for epoch in range(len(orders)):
        # put the data in this epoch's order
        X = X[orders[epoch]]
        y = y[orders[epoch]]
        i = 0
        while i < N:
            loss, grads = backward(params, X[i:i + batch_size], y[i:i + batch_size])
            params = sgd_step(params, grads, lr)
            i += batch_size
        total_loss, grads = backward(params, X, y)
        losses.append(total_loss)
    return params, losses


def fit_digits(X, y, rng):
    n_hidden = 32
    epochs = 20
    lr = 1.0
    batch_size = 32

    params = init_params(64, n_hidden, 10, rng)
    orders = []
    for i in range(epochs):
        order = rng.permutation(len(X))
        orders.append(order)
    orders = np.array(orders)

    params, losses = train(params, X, y, orders, lr, batch_size)
    return params
