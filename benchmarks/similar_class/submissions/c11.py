import numpy as np


def sigmoid(a):
    z = 1 / (1 + np.exp(-a))
    return z


def sigmoid_backward(grad_z, z):
    grad_a = grad_z * z * (1 - z)
    return grad_a


def linear(X, W, b):
    out = X @ W + b
    return out


def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T  # (N, M) @ (M, D)
    grad_W = X.T @ grad_out  # (D, N) @ (N, M)
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    c = np.max(scores, axis=1, keepdims=True)
    exp_scores = np.exp(scores - c)
    probabilities = exp_scores / np.sum(exp_scores, axis=1, keepdims=True)
    return probabilities


def softmax_cross_entropy(scores, y):
    N = scores.shape[0]
    c = np.max(scores, axis=1, keepdims=True)
    log_p = (scores - c) - np.log(np.sum(np.exp(scores - c), axis=1, keepdims=True))
    loss = -np.sum(log_p[np.arange(N), y]) / N

    t = np.zeros(scores.shape)
    t[np.arange(N), y] = 1
    grad_scores = (softmax(scores) - t) / N
    return loss, grad_scores


def init_params(n_in, n_hidden, n_out, rng):
    r1 = np.sqrt(6 / (n_in + n_hidden))
    W1 = rng.uniform(-r1, r1, size=(n_in, n_hidden))
    b1 = np.zeros(n_hidden)

    r2 = np.sqrt(6 / (n_hidden + n_out))
    W2 = rng.uniform(-r2, r2, size=(n_hidden, n_out))
    b2 = np.zeros(n_out)

    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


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
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_A = sigmoid_backward(grad_Z, hidden)
    grad_X, grad_W1, grad_b1 = linear_backward(grad_A, X, params["W1"])
    grads = {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}
    return loss, grads


def sgd_step(params, grads, lr):
    for key in params:
        params[key] = params[key] - lr * grads[key]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        running = 0
        for start in range(0, len(order), batch_size):
            batch = order[start:start + batch_size]
            loss, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
            running += loss * len(batch)  # weighted because of the short batch
        losses.append(running / len(order))
    return params, losses


def fit_digits(X, y, rng):
    n_hidden = 32
    epochs = 30
    lr = 1.0
    batch_size = 25

    params = init_params(64, n_hidden, 10, rng)
    orders = np.array([rng.permutation(X.shape[0]) for _ in range(epochs)])
    params, losses = train(params, X, y, orders, lr, batch_size)
    return params
