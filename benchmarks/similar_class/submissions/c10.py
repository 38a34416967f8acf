import numpy as np

# Tried to keep temporaries down; the batches are so small that allocation dominates.


def sigmoid(a):
    buf = np.array(a, dtype=np.float64)
    buf *= -1.0
    np.exp(buf, out=buf)
    buf += 1.0
    np.divide(1.0, buf, out=buf)
    return buf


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
    ones = np.ones(grad_out.shape[0])
    return grad_out @ W.T, X.T @ grad_out, ones @ grad_out


def softmax(scores):
    scores -= scores.max(axis=1, keepdims=True)
    buf = np.exp(scores)
    buf /= buf.sum(axis=1, keepdims=True)
    return buf


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    flat = np.arange(0, n * k, k) + y  # row-major offsets of the true class
    buf = np.ascontiguousarray(scores - scores.max(axis=1, keepdims=True))
    hit = buf.ravel()[flat].sum()
    np.exp(buf, out=buf)
    norm = buf.sum(axis=1)
    buf /= (norm * n)[:, None]
    buf.ravel()[flat] -= 1.0 / n
    return (np.log(norm).sum() - hit) / n, buf


def init_params(n_in, n_hidden, n_out, rng):
    split = n_in * n_hidden
    pool = rng.uniform(-1.0, 1.0, split + n_hidden * n_out)
    w1 = pool[:split].reshape(n_in, n_hidden) * np.sqrt(6.0 / (n_in + n_hidden))
    w2 = pool[split:].reshape(n_hidden, n_out) * np.sqrt(6.0 / (n_hidden + n_out))
    return {"W1": w1, "b1": np.zeros(n_hidden), "W2": w2, "b2": np.zeros(n_out)}


def forward(params, X):
    act = sigmoid(linear(X, params["W1"], params["b1"]))
    out = linear(act, params["W2"], params["b2"])
    return out, act


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    out, act = forward(params, X)
    loss, err = softmax_cross_entropy(out, y)
    grads = {"W2": act.T @ err, "b2": err.sum(axis=0)}
    err = sigmoid_backward(err @ params["W2"].T, act)
    # no linear_backward here: grad_X would be a wasted gemm
    grads["W1"] = X.T @ err
    grads["b1"] = err.sum(axis=0)
    return loss, grads


def sgd_step(params, grads, lr):
    for key, dst in params.items():
        np.subtract(dst, lr * grads[key], out=dst)
    return params


def train(params, X, y, orders, lr, batch_size):
    spans = [slice(lo, lo + batch_size) for lo in range(0, X.shape[0], batch_size)]
    xbuf, ybuf = np.empty_like(X), np.empty_like(y)
    losses = np.zeros(len(orders))
    for e, order in enumerate(orders):
        np.take(X, order, axis=0, out=xbuf)
        np.take(y, order, out=ybuf)
        for sp in spans:
            sgd_step(params, backward(params, xbuf[sp], ybuf[sp])[1], lr)
        losses[e] = softmax_cross_entropy(forward(params, X)[0], y)[0]
    return params, losses


def fit_digits(X, y, rng):
    orders = np.tile(np.arange(X.shape[0], dtype=np.intp), (128, 1))
    for row in orders:
        rng.shuffle(row)
    net = init_params(64, 64, 10, rng)
    train(net, np.ascontiguousarray(X), y, orders, 1.0, 100)
    return net
