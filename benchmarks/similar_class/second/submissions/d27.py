import numpy as np


def sigmoid(a):
    safe = np.maximum(a, -700.0)
    return 1 / (np.exp(-safe) + 1)

def sigmoid_backward(grad_z, z):
    return grad_z * (z - z * z)

def linear(X, W, b):
    return X @ W + b[np.newaxis]

def linear_backward(grad_out, X, W):
    gb = grad_out.sum(axis=0)
    gW = X.T @ grad_out
    gX = grad_out @ W.T
    return gX, gW, gb

def softmax(scores):
    u = np.exp(scores - scores.max(axis=1, keepdims=True))
    u /= u.sum(axis=1, keepdims=True)
    return u

def softmax_cross_entropy(scores, y):
    n = y.shape[0]
    i = np.arange(n)
    peak = scores.max(axis=1)
    mass = np.exp(scores.T - peak).sum(axis=0)
    ce = (peak + np.log(mass) - scores[i, y]).sum() / n
    g = softmax(scores) / n
    g[i, y] = g[i, y] - 1 / n
    return ce, g

def init_params(n_in, n_hidden, n_out, rng):
    r1, r2 = np.sqrt(6 / np.array([n_in + n_hidden, n_hidden + n_out]))
    W1, W2 = rng.uniform(-r1, r1, (n_in, n_hidden)), rng.uniform(-r2, r2, (n_hidden, n_out))
    return dict(W1=W1, W2=W2, b1=np.zeros_like(W1[0]), b2=np.zeros_like(W2[0]))

def forward(params, X):
    W1, b1, W2, b2 = (params[k] for k in "W1 b1 W2 b2".split())
    Z = sigmoid(linear(X, W1, b1))
    S = linear(Z, W2, b2)
    return S, Z

def predict(params, X):
    return np.argmax(forward(params, X)[0], 1)

def backward(params, X, y):
    S, Z = forward(params, X)
    ce, gS = softmax_cross_entropy(S, y)
    gZ, gW2, gb2 = linear_backward(gS, Z, params["W2"])
    gW1, gb1 = linear_backward(sigmoid_backward(gZ, Z), X, params["W1"])[-2:]
    return ce, dict(W1=gW1, W2=gW2, b1=gb1, b2=gb2)

def sgd_step(params, grads, lr):
    return dict((k, params[k] - lr * grads[k]) for k in grads)

def train(params, X, y, orders, lr, batch_size):
    curve = []
    for row in orders:
        starts = range(0, row.size, batch_size)
        for s in starts:
            b = row[s:min(row.size, s + batch_size)]
            params = sgd_step(params, backward(params, X[b], y[b])[-1], lr)
        S, _ = forward(params, X)
        ce, _ = softmax_cross_entropy(S, y)
        curve.append(ce)
    return params, curve

def augment(X, y, copies, rng):
    # can't shift the images (columns get shuffled) so drop pixels + vary the ink instead
    bigX, bigy = [X], [y]
    for _ in range(copies):
        keep = rng.random(X.shape) > 0.08
        ink = rng.uniform(0.8, 1.2, (len(X), 1))
        bigX.append(np.clip(X * keep * ink, 0, 1))
        bigy.append(y)
    return np.concatenate(bigX), np.concatenate(bigy)

def fit_digits(X, y, rng):
    Xa, ya = augment(X, y, 4, rng)
    net = init_params(64, 90, 10, rng)
    for ep in range(25):
        rate = 2.0 / (1 + 0.15 * ep)
        net, _ = train(net, Xa, ya, np.atleast_2d(rng.permutation(ya.size)), rate, 50)
    return net
