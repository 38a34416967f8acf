import time
import numpy as np

TIME_BUDGET = 4.0
KEYS = ("W1", "b1", "W2", "b2")


def sigmoid(a):
    e = np.exp(-np.abs(a))
    return np.where(a >= 0, 1.0, e) / (1.0 + e)


def sigmoid_backward(grad_z, z):
    g = 1.0 - z
    g *= z
    g *= grad_z
    return g


def linear(X, W, b):
    out = X @ W
    out += b
    return out


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, np.add.reduce(grad_out)


def softmax(scores):
    p = scores - scores.max(1, keepdims=True)
    np.exp(p, out=p)
    p /= p.sum(1, keepdims=True)
    return p


def softmax_cross_entropy(scores, y):
    n = y.shape[0]
    ix = (np.arange(n), y)
    buf = scores - scores.max(1, keepdims=True)
    picked = buf[ix].sum()
    np.exp(buf, out=buf)
    norm = buf.sum(1, keepdims=True)
    buf /= norm * n
    buf[ix] -= 1.0 / n
    return (np.log(norm).sum() - picked) / n, buf


def init_params(n_in, n_hidden, n_out, rng):
    p = dict.fromkeys(KEYS)
    for w, b, shape in (("W1", "b1", (n_in, n_hidden)), ("W2", "b2", (n_hidden, n_out))):
        lim = np.sqrt(6.0 / (shape[0] + shape[1]))
        p[w] = rng.uniform(-lim, lim, shape)
        p[b] = np.zeros(shape[1])
    return p


def forward(params, X):
    W1, b1, W2, b2 = map(params.get, KEYS)
    h = sigmoid(linear(X, W1, b1))
    return linear(h, W2, b2), h


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    s, h = forward(params, X)
    loss, ds = softmax_cross_entropy(s, y)
    dh, dW2, db2 = linear_backward(ds, h, params["W2"])
    da = sigmoid_backward(dh, h)
    # skip grad_X, wasted flops
    return loss, {"W1": X.T @ da, "b1": da.sum(0), "W2": dW2, "b2": db2}


def sgd_step(params, grads, lr):
    for k in grads:
        np.subtract(params[k], lr * grads[k], out=params[k])
    return params


def train(params, X, y, orders, lr, batch_size):
    cuts = [slice(i, i + batch_size) for i in range(0, len(X), batch_size)]
    out = []
    for perm in orders:
        Xp, yp = X.take(perm, 0), y.take(perm)
        for c in cuts:
            sgd_step(params, backward(params, Xp[c], yp[c])[1], lr)
        out.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, out


def fit_digits(X, y, rng):
    t0 = time.perf_counter()
    p = init_params(64, 160, 10, rng)
    ema = {k: p[k].copy() for k in KEYS}
    for it in range(9000):
        pick = rng.integers(len(X), size=64)
        xb = X[pick] + 0.12 * rng.standard_normal((64, 64))
        sgd_step(p, backward(p, xb, y[pick])[1], 0.6)
        if it % 10 == 0:
            for k in KEYS:
                ema[k] += 0.03 * (p[k] - ema[k])
            if time.perf_counter() - t0 > TIME_BUDGET:
                break
    return ema
