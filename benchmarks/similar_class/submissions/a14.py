import numpy as np


def sigmoid(a):
    z = 1.0 / (1.0 + np.exp(-1.0 * a))
    return(z)


def sigmoid_backward(grad_z, z):
    dzda = z * (1.0 - z)
    dLda = grad_z * dzda
    return(dLda)


def linear(X, W, b):
    n = np.shape(X)[0]
    B = np.tile(b, (n, 1))
    A = np.matmul(X, W) + B
    return(A)


def linear_backward(grad_out, X, W):
    dLdX = np.matmul(grad_out, np.transpose(W))
    dLdW = np.matmul(np.transpose(X), grad_out)
    dLdb = np.mean(grad_out, 0)
    return(dLdX, dLdW, dLdb)


def softmax(scores):
    k = np.shape(scores)[1]
    C = np.repeat(np.max(scores, 1)[:, None], k, 1)
    num = np.exp(scores - C)
    den = np.repeat(np.sum(num, 1)[:, None], k, 1)
    P = np.divide(num, den)
    return(P)


def softmax_cross_entropy(scores, y):
    n = np.shape(scores)[0]
    k = np.shape(scores)[1]
    T = np.zeros([n, k])
    for j in range(k):
        T[y == j, j] = 1.0
    C = np.repeat(np.max(scores, 1)[:, None], k, 1)
    den = np.sum(np.exp(scores - C), 1)
    logP = scores - C - np.repeat(np.log(den)[:, None], k, 1)
    L = (-1.0 / n) * np.sum(np.multiply(T, logP))
    dLdS = (1.0 / n) * (np.exp(logP) - T)
    return(L, dLdS)


def init_params(n_in, n_hidden, n_out, rng):
    r = np.sqrt(6.0 / np.array([n_in + n_hidden, n_hidden + n_out]))
    W1 = rng.uniform(-r[0], r[0], [n_in, n_hidden])
    W2 = rng.uniform(-r[1], r[1], [n_hidden, n_out])
    b1 = np.zeros([n_hidden])
    b2 = np.zeros([n_out])
    params = {"W1" : W1, "W2" : W2, "b1" : b1, "b2" : b2}
    return(params)


def forward(params, X):
    A = linear(X, params["W1"], params["b1"]);
    Z = sigmoid(A);
    S = linear(Z, params["W2"], params["b2"]);
    return(S, Z)


def predict(params, X):
    [S, Z] = forward(params, X)
    yhat = np.argmax(S, 1)
    return(yhat)


def backward(params, X, y):
    [S, Z] = forward(params, X)
    [L, dLdS] = softmax_cross_entropy(S, y)
    [dLdZ, dLdW2, dLdb2] = linear_backward(dLdS, Z, params["W2"])
    dLdA = sigmoid_backward(dLdZ, Z)
    [dLdX, dLdW1, dLdb1] = linear_backward(dLdA, X, params["W1"])
    grads = {"W1" : dLdW1, "W2" : dLdW2, "b1" : dLdb1, "b2" : dLdb2}
    return(L, grads)


def sgd_step(params, grads, lr):
    W1 = params["W1"] - lr * grads["W1"]
    W2 = params["W2"] - lr * grads["W2"]
    b1 = params["b1"] - lr * grads["b1"]
    b2 = params["b2"] - lr * grads["b2"]
    return({"W1" : W1, "W2" : W2, "b1" : b1, "b2" : b2})


def train(params, X, y, orders, lr, batch_size):
    [n_ep, n] = np.shape(orders)
    Lvec = np.array([])
    for ii in range(n_ep):
        for i1 in np.arange(0, n, batch_size):
            i2 = min(i1 + batch_size, n)
            ind = orders[ii, i1:i2]
            [L, grads] = backward(params, X[ind, :], y[ind])
            params = sgd_step(params, grads, lr)
        [S, Z] = forward(params, X)
        [L, dLdS] = softmax_cross_entropy(S, y)
        Lvec = np.append(Lvec, L)
    return(params, Lvec)


def fit_digits(X, y, rng):
    # ---- settings ----
    M = 35; n_ep = 50; eta = 1.0; bs = 50
    # ------------------
    n = np.size(y)
    orders = np.argsort(rng.random([n_ep, n]), 1)
    p0 = init_params(np.shape(X)[1], M, np.max(y) + 1, rng)
    [p1, Lvec] = train(p0, X, y, orders, eta, bs)
    # plt.semilogy(Lvec)
    return(p1)
