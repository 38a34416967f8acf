import numpy as np

NAMES = ["W1", "b1", "W2", "b2"]


def unpack(params):
    return [params[n] for n in NAMES]


def pack(*arrays):
    return {n: a for n, a in zip(NAMES, arrays)}


def sigmoid(a):
    return 0.5 + 0.5 * np.tanh(np.asarray(a) * 0.5)


def sigmoid_backward(grad_z, z):
    return np.asarray(grad_z) * z * (1 - z)


def linear(X, W, b):
    return np.asarray(X) @ W + b


def linear_backward(grad_out, X, W):
    d = np.asarray(grad_out)
    return d @ W.T, X.T @ d, d.sum(axis=0)


def lse(v):
    hi = v.max(axis=1)
    return np.log(np.exp(v - hi[:, None]).sum(axis=1)) + hi


def softmax(scores):
    return np.exp(scores.T - lse(scores)).T


def softmax_cross_entropy(scores, y):
    obs = np.arange(len(y)), y
    d = softmax(scores)
    d[obs] -= 1
    d /= len(y)
    return np.mean(lse(scores) - scores[obs]), d


def init_params(n_in, n_hidden, n_out, rng):
    arrays = []
    for shape in (n_in, n_hidden), (n_hidden, n_out):
        r = np.sqrt(6 / np.add(*shape))
        arrays += [rng.uniform(-r, r, shape), np.zeros(shape[1])]
    return pack(*arrays)


def forward(params, X):
    U, c, V, e = unpack(params)
    h = sigmoid(linear(X, U, c))
    return linear(h, V, e), h


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    U, _, V, _ = unpack(params)
    o, h = forward(params, X)
    loss, do = softmax_cross_entropy(o, y)
    dh, dV, de = linear_backward(do, h, V)
    _, dU, dc = linear_backward(sigmoid_backward(dh, h), X, U)
    return loss, pack(dU, dc, dV, de)


def sgd_step(params, grads, lr):
    return pack(*(p - lr * g for p, g in zip(unpack(params), unpack(grads))))


def train(params, X, y, orders, lr, batch_size):
    path = []
    for order in orders:
        for pos in range(len(order))[::batch_size]:
            take = order[pos:pos + batch_size]
            params = sgd_step(params, backward(params, X[take], y[take])[1], lr)
        path.append(params)
    return params, [backward(p, X, y)[0] for p in path]


def fit_digits(X, y, rng):
    # full batch adam, the data set is tiny anyway
    w = unpack(init_params(64, 48, 10, rng))
    m = [0, 0, 0, 0]
    v = [0, 0, 0, 0]
    for t in range(1, 301):
        g = unpack(backward(pack(*w), X, y)[1])
        a = 0.03 * np.sqrt(1 - 0.99 ** t) / (1 - 0.9 ** t)
        for i in range(4):
            g[i] = g[i] + 5e-5 * w[i]
            m[i] = 0.9 * m[i] + 0.1 * g[i]
            v[i] = 0.99 * v[i] + 0.01 * g[i] ** 2
            w[i] = w[i] - a * m[i] / (v[i] ** 0.5 + 1e-7)
    return pack(*w)
