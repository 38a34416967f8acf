import numpy as np

KEYS = ["W1", "b1", "W2", "b2"]


def pack(d):
    """dict -> one long state vector"""
    return np.concatenate([d[k].ravel() for k in KEYS])


def unpack(q, like):
    """state vector -> dict with the shapes of `like`"""
    d, pos = {}, 0
    for k in KEYS:
        d[k] = q[pos:pos + like[k].size].reshape(like[k].shape)
        pos += like[k].size
    return d


def sigmoid(a):
    decay = np.exp(-np.abs(a))
    return np.where(a > 0, 1.0, decay) / (1.0 + decay)


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return b + X @ W


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def boltzmann(scores):
    gap = scores.max(axis=1)[:, np.newaxis] - scores
    weight = np.exp(-gap)
    return gap, weight, weight.sum(axis=1)


def softmax(scores):
    _, weight, norm = boltzmann(scores)
    return weight / norm[:, np.newaxis]


def softmax_cross_entropy(scores, y):
    gap, weight, norm = boltzmann(scores)
    hit = np.zeros(scores.shape, dtype=bool)
    hit[range(y.size), y] = True
    potential = np.average(gap[hit] + np.log(norm))
    return potential, (weight / norm[:, np.newaxis] - hit) / y.size


def init_params(n_in, n_hidden, n_out, rng):
    out = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    for k, dim in [("W1", (n_in, n_hidden)), ("W2", (n_hidden, n_out))]:
        amp = np.sqrt(6.0 / (dim[0] + dim[1]))
        out[k] = rng.uniform(-amp, amp, size=dim)
    return out


def forward(params, X):
    W1, b1, W2, b2 = (params[k] for k in KEYS)
    rate = sigmoid(linear(X, W1, b1))
    return linear(rate, W2, b2), rate


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=-1)


def backward(params, X, y):
    s, rate = forward(params, X)
    V, ds = softmax_cross_entropy(s, y)
    drate, *top = linear_backward(ds, rate, params["W2"])
    _, *bottom = linear_backward(sigmoid_backward(drate, rate), X, params["W1"])
    return V, dict(zip(KEYS, bottom + top))


def sgd_step(params, grads, lr):
    return unpack(pack(params) - lr * pack(grads), params)


def train(params, X, y, orders, lr, batch_size):
    V = []
    for row in orders:
        for t in range(0, y.size, batch_size):
            sel = row[t:t + batch_size]
            _, gradV = backward(params, X[sel], y[sel])
            params = sgd_step(params, gradV, lr)
        s, _ = forward(params, X)
        V.append(softmax_cross_entropy(s, y)[0])
    return params, V


def fit_digits(X, y, rng):
    # damped particle in the potential V plus a weak spring, semi-implicit Euler
    dt, friction, spring = 0.5, 0.2, 1e-4
    shapes = init_params(X.shape[1], 48, 10, rng)
    q = pack(shapes)
    v = np.zeros_like(q)
    for step in range(2500):
        sel = rng.integers(y.size, size=64)
        force = -pack(backward(unpack(q, shapes), X[sel], y[sel])[1]) - spring * q
        v += dt * (force - friction * v)
        q += dt * v
    return unpack(q, shapes)
