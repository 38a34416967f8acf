import time

import numpy as np

TIME_BUDGET = 3.0  # seconds, well under the limit


def sigmoid(a):
    return np.exp(np.minimum(a, 0)) / (1 + np.exp(-abs(a)))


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
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(0)


def softmax(scores):
    buf = scores - scores.max(1, keepdims=True)  # fresh array, safe to clobber
    np.exp(buf, out=buf)
    buf /= buf.sum(1, keepdims=True)
    return buf


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    flat = np.arange(n) * k + y
    buf = np.ascontiguousarray(scores - scores.max(1, keepdims=True))
    hit = buf.flat[flat].sum()
    np.exp(buf, out=buf)
    tot = buf.sum(1, keepdims=True)
    buf /= tot
    buf.flat[flat] -= 1
    buf /= n
    return (np.log(tot).sum() - hit) / n, buf


def init_params(n_in, n_hidden, n_out, rng):
    w1 = rng.uniform(-1, 1, (n_in, n_hidden))
    w1 *= np.sqrt(6 / sum(w1.shape))
    w2 = rng.uniform(-1, 1, (n_hidden, n_out))
    w2 *= np.sqrt(6 / sum(w2.shape))
    return {"W1": w1, "b1": np.zeros(n_hidden), "W2": w2, "b2": np.zeros(n_out)}


def forward(params, X):
    z = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(z, params["W2"], params["b2"]), z


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    s, z = forward(params, X)
    loss, gs = softmax_cross_entropy(s, y)
    gz, gw2, gb2 = linear_backward(gs, z, params["W2"])
    ga = sigmoid_backward(gz, z)
    # grad_X is never needed, so skip that matmul
    return loss, {"W1": X.T @ ga, "b1": ga.sum(0), "W2": gw2, "b2": gb2}


def sgd_step(params, grads, lr):
    for k in params:
        np.subtract(params[k], lr * grads[k], out=params[k])
    return params


def train(params, X, y, orders, lr, batch_size):
    spans = [slice(i, i + batch_size) for i in range(0, len(y), batch_size)]
    out = []
    for perm in orders:
        Xp, yp = X.take(perm, axis=0), y.take(perm)
        for sp in spans:
            sgd_step(params, backward(params, Xp[sp], yp[sp])[1], lr)
        out.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, out


def fit_digits(X, y, rng):
    deadline = time.perf_counter() + TIME_BUDGET
    p = init_params(64, 100, 10, rng)
    lr = 1.6
    for _ in range(200):
        for rows in np.array_split(rng.permutation(len(y)), 40):
            sgd_step(p, backward(p, X[rows], y[rows])[1], lr)
        lr *= 0.99
        if time.perf_counter() > deadline:
            break
    return p
