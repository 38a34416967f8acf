import numpy as np
from numpy import arange, exp, log, sqrt, zeros


def sigmoid(a):
    return 1 / (exp(-a) + 1)


def sigmoid_backward(grad_z, z):
    return grad_z * z - grad_z * z * z


def linear(X, W, b):
    return np.c_[X, np.ones(len(X))] @ np.r_[W, [b]]  # bias trick


def linear_backward(grad_out, X, W):
    both = np.c_[X, np.ones(len(X))].T @ grad_out
    return grad_out @ W.T, both[:-1], both[-1]


def softmax(scores):
    q = exp(scores - scores.max())
    return q / q.sum(1)[:, None]


def softmax_cross_entropy(scores, y):
    m = y.size
    s = scores - scores.max()
    J = (log(exp(s).sum(1)).sum() - s[arange(m), y].sum()) / m
    D = softmax(s) / m
    D[arange(m), y] -= 1 / m
    return J, D


def init_params(n_in, n_hidden, n_out, rng):
    U = rng.uniform(-1, 1, (n_in, n_hidden))
    V = rng.uniform(-1, 1, (n_hidden, n_out))
    U *= sqrt(6 / sum(U.shape))
    V *= sqrt(6 / sum(V.shape))
    return {"W1": U, "b1": zeros(U.shape[1]), "W2": V, "b2": zeros(V.shape[1])}


def forward(params, X):
    H = sigmoid(linear(X, params["W1"], params["b1"]))
    O = linear(H, params["W2"], params["b2"])
    return O, H


def predict(params, X):
    O, H = forward(params, X)
    return O.argsort(1)[:, -1]


def backward(params, X, y):
    O, H = forward(params, X)
    J, D2 = softmax_cross_entropy(O, y)
    D1 = sigmoid_backward(D2 @ params["W2"].T, H)
    G = {}
    G["W1"], G["W2"] = X.T @ D1, H.T @ D2
    G["b1"], G["b2"] = D1.sum(0), D2.sum(0)
    return J, G


def sgd_step(params, grads, lr):
    params["W1"] -= lr * grads["W1"]
    params["W2"] -= lr * grads["W2"]
    params["b1"] -= lr * grads["b1"]
    params["b2"] -= lr * grads["b2"]
    return params


def train(params, X, y, orders, lr, batch_size):
    T, m = len(orders), len(y)
    per = -(-m // batch_size)
    J = zeros(T)
    for it in range(T * per):
        t, j = divmod(it, per)
        I = orders[t, j * batch_size : j * batch_size + batch_size]
        params = sgd_step(params, backward(params, X[I], y[I])[1], lr)
        if j == per - 1:
            J[t] = backward(params, X, y)[0]
    return params, J


def fit_digits(X, y, rng):
    m = len(y) - len(y) % 32  # no runt batch
    P = np.array([rng.permutation(m) for t in range(100)])
    w, J = train(init_params(64, 32, 10, rng), X[:m], y[:m], P, 0.5, 32)
    return w
