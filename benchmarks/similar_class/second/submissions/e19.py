import time
import numpy as np

BUDGET_S = 3.0


def sigmoid(a):
    buf = np.array(a, dtype=np.float64)
    np.negative(buf, out=buf)
    np.exp(buf, out=buf)
    buf += 1.0
    return 1.0 / buf


def sigmoid_backward(grad_z, z):
    buf = 1.0 - z
    buf *= z
    buf *= grad_z
    return buf


def linear(X, W, b):
    acc = X @ W
    acc += b
    return acc


def linear_backward(grad_out, X, W):
    d_in = grad_out @ W.T
    d_w = X.T @ grad_out
    return d_in, d_w, grad_out.sum(axis=0)


def _softmax_impl(s, want_log):
    tmp = s - s.max(axis=1)[:, None]
    ex = np.exp(tmp)
    norm = ex.sum(axis=1)[:, None]
    if want_log:
        return ex / norm, tmp - np.log(norm)
    return ex / norm, None


def softmax(scores):
    p, _ = _softmax_impl(scores, False)
    return p


def softmax_cross_entropy(scores, y):
    rows, stride = scores.shape
    p, lp = _softmax_impl(scores, True)
    off = np.arange(0, rows * stride, stride) + y
    p.flat[off] -= 1.0
    inv_n = 1.0 / rows
    return -inv_n * lp.flat[off].sum(), inv_n * p


def init_params(n_in, n_hidden, n_out, rng):
    sz1 = n_in * n_hidden
    sz2 = n_hidden * n_out
    pool = rng.uniform(-1.0, 1.0, sz1 + sz2)
    w1 = pool[:sz1].reshape(n_in, n_hidden) * np.sqrt(6.0 / (n_in + n_hidden))
    w2 = pool[sz1:].reshape(n_hidden, n_out) * np.sqrt(6.0 / (n_hidden + n_out))
    return {"W1": w1, "W2": w2, "b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}


def forward(params, X):
    act = sigmoid(linear(X, params["W1"], params["b1"]))
    out = linear(act, params["W2"], params["b2"])
    return out, act


def predict(params, X):
    out, _ = forward(params, X)
    return out.argmax(axis=1)


def backward(params, X, y):
    out, act = forward(params, X)
    loss, d_out = softmax_cross_entropy(out, y)
    d_act, d_w2, d_b2 = linear_backward(d_out, act, params["W2"])
    d_act = sigmoid_backward(d_act, act)
    # dL/dX is never used, skip that gemm
    return loss, {"W1": X.T @ d_act, "W2": d_w2, "b1": d_act.sum(axis=0), "b2": d_b2}


def sgd_step(params, grads, lr):
    for key in params:
        np.subtract(params[key], lr * grads[key], out=params[key])
    return params


def train(params, X, y, orders, lr, batch_size):
    n_epochs = len(orders)
    n = len(X)
    losses = np.empty(n_epochs)
    ep = head = 0
    while ep < n_epochs:
        tail = min(head + batch_size, n)
        idx = orders[ep][head:tail]
        _, g = backward(params, X.take(idx, 0), y.take(idx))
        sgd_step(params, g, lr)
        head = tail % n
        if head == 0:  # wrapped
            out, _ = forward(params, X)
            losses[ep], _ = softmax_cross_entropy(out, y)
            ep += 1
    return params, losses


def fit_digits(X, y, rng):
    deadline = time.monotonic() + BUDGET_S
    net = init_params(64, 64, 10, rng)
    lr = 1.0
    while lr > 1.0 / 32 and time.monotonic() < deadline:
        tbl = [rng.permutation(len(X)) for _ in range(16)]
        train(net, X, y, tbl, lr, 16)
        lr /= 2
    return net
