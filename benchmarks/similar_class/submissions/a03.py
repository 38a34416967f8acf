# Neural net homework
import math
import numpy as np


def sigmoid(a):
    a = np.array(a, dtype=float)
    flat = a.flatten()
    for i in range(flat.size):
        value = flat[i]
        # math.exp crashes on big numbers so there are two cases
        if value >= 0:
            flat[i] = 1.0 / (1.0 + math.exp(-value))
        else:
            e = math.exp(value)
            flat[i] = e / (1.0 + e)
    return flat.reshape(a.shape)


def sigmoid_backward(grad_z, z):
    one_minus_z = 1.0 - z
    dz_da = np.multiply(z, one_minus_z)
    grad_a = np.multiply(grad_z, dz_da)
    return grad_a


def linear(X, W, b):
    product = np.matmul(X, W)
    out = product + b
    return out


def linear_backward(grad_out, X, W):
    N, M = grad_out.shape
    W_t = W.transpose()
    X_t = X.transpose()
    grad_X = np.matmul(grad_out, W_t)
    grad_W = np.matmul(X_t, grad_out)
    grad_b = np.zeros(M)
    for m in range(M):
        for n in range(N):
            grad_b[m] += grad_out[n, m]
    return grad_X, grad_W, grad_b


def row_max_and_sum(scores, n):
    K = scores.shape[1]
    c = scores[n, 0]
    for k in range(1, K):
        if scores[n, k] > c:
            c = scores[n, k]
    s = 0.0
    for k in range(K):
        s += math.exp(scores[n, k] - c)
    return c, s


def softmax(scores):
    N, K = scores.shape
    p = np.zeros((N, K))
    for n in range(N):
        c, s = row_max_and_sum(scores, n)
        for k in range(K):
            p[n, k] = math.exp(scores[n, k] - c) / s
    return p


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    p = softmax(scores)
    grad_scores = np.zeros((N, K))
    loss = 0.0
    for n in range(N):
        c, s = row_max_and_sum(scores, n)
        for k in range(K):
            if k == y[n]:
                t = 1
                loss += math.log(s) - (scores[n, k] - c)
            else:
                t = 0
            grad_scores[n, k] = (p[n, k] - t) / N
    loss = loss / N
    return loss, grad_scores


def random_matrix(rows, cols, rng):
    r = math.sqrt(6 / (rows + cols))
    matrix = np.zeros((rows, cols))
    for i in range(rows):
        for j in range(cols):
            matrix[i, j] = rng.uniform(-r, r)
    return matrix


def init_params(n_in, n_hidden, n_out, rng):
    W1 = random_matrix(n_in, n_hidden, rng)
    W2 = random_matrix(n_hidden, n_out, rng)
    b1 = np.zeros(n_hidden)
    b2 = np.zeros(n_out)
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward(params, X):
    W1 = params["W1"]
    b1 = params["b1"]
    W2 = params["W2"]
    b2 = params["b2"]
    sums = linear(X, W1, b1)
    hidden = sigmoid(sums)
    scores = linear(hidden, W2, b2)
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    N, K = scores.shape
    labels = np.zeros(N, dtype=int)
    for n in range(N):
        for k in range(K):
            if scores[n, k] > scores[n, labels[n]]:
                labels[n] = k
    return labels


def backward(params, X, y):
    W1 = params["W1"]
    W2 = params["W2"]
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    second = linear_backward(grad_scores, hidden, W2)
    grad_hidden = second[0]
    grad_sums = sigmoid_backward(grad_hidden, hidden)
    first = linear_backward(grad_sums, X, W1)
    grads = {"W1": first[1], "b1": first[2], "W2": second[1], "b2": second[2]}
    return loss, grads


def sgd_step(params, grads, lr):
    params["W1"] = params["W1"] - lr * grads["W1"]
    params["b1"] = params["b1"] - lr * grads["b1"]
    params["W2"] = params["W2"] - lr * grads["W2"]
    params["b2"] = params["b2"] - lr * grads["b2"]
    return params


def train(params, X, y, orders, lr, batch_size):
    epochs = len(orders)
    N = X.shape[0]
    losses = np.zeros(epochs)
    for e in range(epochs):
        batch_X = []
        batch_y = []
        for n in range(N):
            index = orders[e][n]
            batch_X.append(X[index])
            batch_y.append(y[index])
            if len(batch_y) == batch_size or n == N - 1:
                loss, grads = backward(params, np.array(batch_X), np.array(batch_y))
                params = sgd_step(params, grads, lr)
                batch_X = []
                batch_y = []
        scores, hidden = forward(params, X)
        loss, unused = softmax_cross_entropy(scores, y)
        losses[e] = loss
    return params, losses


def fit_digits(X, y, rng):
    N = X.shape[0]
    epochs = 15  # more was too slow
    orders = np.zeros((epochs, N), dtype=int)
    for e in range(epochs):
        orders[e] = rng.permutation(N)
    start = init_params(64, 24, 10, rng)
    trained, losses = train(start, X, y, orders, 1.2, 20)
    return trained
