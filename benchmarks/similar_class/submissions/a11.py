import numpy as np
import math

DEBUG = False


def sigmoid(a):
    return (1 + np.exp(-a)) ** -1


def sigmoid_backward(grad_z, z):
    deriv = (1 - z) * z
    return deriv * grad_z


def linear(X, W, b):
    # stick the bias on as an extra row of W
    ones = np.ones((len(X), 1))
    bigX = np.hstack([X, ones])
    bigW = np.vstack([W, b])
    return bigX @ bigW


def linear_backward(grad_out, X, W):
    ones = np.ones((len(X), 1))
    bigX = np.hstack([X, ones])
    both = bigX.T @ grad_out
    return grad_out @ W.T, both[:-1], both[-1]


def softmax_one(v):
    v = np.exp(v - np.max(v))
    return v / np.sum(v)


def softmax(scores):
    return np.apply_along_axis(softmax_one, 1, scores)


def softmax_cross_entropy(scores, y):
    size = y.size
    running = 0
    for v, correct in zip(scores, y):
        m = np.max(v)
        running += m + math.log(np.sum(np.exp(v - m))) - v[correct]
    truth = np.identity(scores.shape[1])[y]
    err = softmax(scores) - truth
    if DEBUG:
        print("err", err.shape)
    return running / size, err * (1 / size)


def init_params(n_in, n_hidden, n_out, rng):
    d = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    d["W1"] = rng.uniform(-math.sqrt(6 / (n_in + n_hidden)), math.sqrt(6 / (n_in + n_hidden)), (n_in, n_hidden))
    d["W2"] = rng.uniform(-math.sqrt(6 / (n_hidden + n_out)), math.sqrt(6 / (n_hidden + n_out)), (n_hidden, n_out))
    return d


def forward(params, X):
    mid = linear(X, params["W1"], params["b1"])
    mid = sigmoid(mid)
    end = linear(mid, params["W2"], params["b2"])
    return end, mid


def predict(params, X):
    return np.array([v.argmax() for v in forward(params, X)[0]])


def backward(params, X, y):
    end, mid = forward(params, X)
    ce = softmax_cross_entropy(end, y)
    dmid, dw2, db2 = linear_backward(ce[1], mid, params["W2"])
    dx, dw1, db1 = linear_backward(sigmoid_backward(dmid, mid), X, params["W1"])
    if DEBUG:
        print(dw1.shape, db1.shape, dw2.shape, db2.shape)
    return ce[0], {"b1": db1, "b2": db2, "W1": dw1, "W2": dw2}


def sgd_step(params, grads, lr):
    for p in ("W1", "W2", "b1", "b2"):
        params[p] += -lr * grads[p]
    return params


def train(params, X, y, orders, lr, batch_size):
    per_epoch = []
    for ep, row in enumerate(orders):
        chunks = [row[i:i + batch_size] for i in range(0, len(row), batch_size)]
        running = 0
        for chunk in chunks:
            cost, g = backward(params, X[chunk], y[chunk])
            running += cost * len(chunk)
            params = sgd_step(params, g, lr)
        per_epoch.append(running / len(row))
        if DEBUG:
            print("epoch", ep, "loss", per_epoch[-1])
    return params, per_epoch


def fit_digits(X, y, rng):
    net = init_params(64, 42, 10, rng)
    cost = 999
    tries = 0
    while cost > 0.04 and tries < 50:
        net, out = train(net, X, y, [rng.permutation(y.size)], 0.75, 16)
        cost = out[0]
        tries += 1
    if DEBUG:
        print("took", tries)
    return net
