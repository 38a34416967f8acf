import time

import numpy as np


def sigmoid(a):
    # exp(500) still fits in a double
    return 1.0 / (1.0 + np.exp(-np.clip(a, -500, 500)))


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1.0 - z))


def linear(X, W, b):
    return X.dot(W) + b


def linear_backward(grad_out, X, W):
    dx = grad_out.dot(W.T)
    dw = X.T.dot(grad_out)
    db = grad_out.sum(axis=0)
    return dx, dw, db


def softmax(scores):
    ex = np.exp(scores - np.amax(scores, axis=1).reshape(-1, 1))
    return ex / ex.sum(axis=1).reshape(-1, 1)


def softmax_cross_entropy(scores, y):
    n = len(scores)
    safe = scores - np.amax(scores, axis=1).reshape(-1, 1)
    per_example = np.log(np.exp(safe).sum(axis=1)) - safe[range(n), y]
    onehot = np.zeros_like(scores)
    onehot[range(n), y] = 1
    return per_example.sum() / n, (softmax(scores) - onehot) / n


def init_params(n_in, n_hidden, n_out, rng):
    out = {}
    for tag, rows, cols in [("1", n_in, n_hidden), ("2", n_hidden, n_out)]:
        lim = np.sqrt(6.0 / (rows + cols))
        out["W" + tag] = rng.uniform(-lim, lim, size=(rows, cols))
        out["b" + tag] = np.zeros(cols)
    return out


def forward(params, X):
    hid = linear(X, params["W1"], params["b1"])
    hid = sigmoid(hid)
    return linear(hid, params["W2"], params["b2"]), hid


def predict(params, X):
    out, _ = forward(params, X)
    return np.argmax(out, axis=1)


def backward(params, X, y):
    out, hid = forward(params, X)
    loss, d_out = softmax_cross_entropy(out, y)
    # output layer
    d_hid, d_w2, d_b2 = linear_backward(d_out, hid, params["W2"])
    # hidden layer
    d_pre = sigmoid_backward(d_hid, hid)
    d_w1, d_b1 = linear_backward(d_pre, X, params["W1"])[1:]
    return loss, dict(W1=d_w1, b1=d_b1, W2=d_w2, b2=d_b2)


def sgd_step(params, grads, lr):
    for name in ("W1", "b1", "W2", "b2"):
        params[name] = params[name] - lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    n_batches = int(np.ceil(len(X) / batch_size))
    curve = []
    for row in orders:
        for b in range(n_batches):
            take = row[b * batch_size:(b + 1) * batch_size]
            g = backward(params, X[take], y[take])[1]
            params = sgd_step(params, g, lr)
        out, _ = forward(params, X)
        full_loss, _ = softmax_cross_entropy(out, y)
        curve.append(full_loss)
    return params, curve


def accuracy(params, X, y):
    return (predict(params, X) == y).mean()


def fit_digits(X, y, rng):
    # small grid search on a holdout, then keep training the winner on everything
    deadline = time.time() + 5
    mix = rng.permutation(len(X))
    cut = len(X) // 5
    val, tr = mix[:cut], mix[cut:]

    best_acc, best_net, best_lr = -1, None, None
    for width in (32, 64):
        for lr in (0.3, 0.8, 1.5):
            if best_net is not None and time.time() > deadline:
                break
            net = init_params(64, width, 10, rng)
            orders = np.stack([rng.permutation(len(tr)) for _ in range(20)])
            net, _ = train(net, X[tr], y[tr], orders, lr, 40)
            acc = accuracy(net, X[val], y[val])
            if acc > best_acc:
                best_acc, best_net, best_lr = acc, net, lr

    orders = np.stack([rng.permutation(len(X)) for _ in range(30)])
    best_net, _ = train(best_net, X, y, orders, best_lr / 2, 50)
    return best_net
