import numpy as np


def shape_is(arr, *want):
    assert arr.shape == want, "got {} want {}".format(arr.shape, want)
    return arr


def sigmoid(a):
    a = np.asarray(a, dtype=float)
    z = np.empty_like(a)
    neg = a < 0
    z[~neg] = 1 / (1 + np.exp(-a[~neg]))
    ea = np.exp(a[neg])
    z[neg] = ea / (ea + 1)
    return z


def sigmoid_backward(grad_z, z):
    assert np.shape(grad_z) == np.shape(z)
    return (1 - z) * z * grad_z


def linear(X, W, b):
    shape_is(W, X.shape[1], len(b))
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    (n, d), m = X.shape, W.shape[1]
    wrt_x = shape_is(np.dot(grad_out, W.T), n, d)
    wrt_w = shape_is(np.dot(X.T, grad_out), d, m)
    wrt_b = shape_is(grad_out.sum(0), m)
    return wrt_x, wrt_w, wrt_b


def softmax_parts(scores):
    stable = scores - scores.max(1, keepdims=True)
    top = np.exp(stable)
    bottom = top.sum(1, keepdims=True)
    assert (bottom >= 1).all()
    return stable, top, bottom


def softmax(scores):
    _, top, bottom = softmax_parts(scores)
    return top / bottom


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    assert 0 <= y.min() and y.max() < k, "label out of range"
    stable, top, bottom = softmax_parts(scores)
    each = shape_is(np.log(bottom[:, 0]) - stable[np.arange(n), y], n)
    return each.mean(), (top / bottom - np.eye(k)[y]) / n


def init_params(n_in, n_hidden, n_out, rng):
    weights = []
    for size in [(n_in, n_hidden), (n_hidden, n_out)]:
        r = np.sqrt(6 / np.sum(size))
        weights.append(rng.uniform(-r, r, size))
    return {'W1': weights[0], 'W2': weights[1],
            'b1': np.zeros(n_hidden), 'b2': np.zeros(n_out)}


def forward(params, X):
    assert sorted(params) == ['W1', 'W2', 'b1', 'b2']
    mid = sigmoid(linear(X, params['W1'], params['b1']))
    return linear(mid, params['W2'], params['b2']), mid


def predict(params, X):
    return shape_is(forward(params, X)[0].argmax(1), len(X))


def backward(params, X, y):
    scores, mid = forward(params, X)
    loss, wrt_scores = softmax_cross_entropy(scores, y)
    second = linear_backward(wrt_scores, mid, params['W2'])
    first = linear_backward(sigmoid_backward(second[0], mid), X, params['W1'])
    grads = {'W1': first[1], 'b1': first[2], 'W2': second[1], 'b2': second[2]}
    for k in grads:
        shape_is(grads[k], *params[k].shape)
    return loss, grads


def sgd_step(params, grads, lr):
    new = {}
    for k, old in params.items():
        new[k] = old - lr * shape_is(grads[k], *old.shape)
    return new


def run_epoch(params, X, y, order, lr, batch_size):
    seen = 0
    while seen < len(order):
        ids = order[seen:][:batch_size]
        _, grads = backward(params, X[ids], y[ids])
        params = sgd_step(params, grads, lr)
        seen += len(ids)
    assert seen == len(X)
    return params


def train(params, X, y, orders, lr, batch_size):
    assert batch_size > 0
    record = []
    for order in orders:
        params = run_epoch(params, X, y, order, lr, batch_size)
        record.append(backward(params, X, y)[0])
    return params, record


def fit_digits(X, y, rng):
    params = init_params(64, 45, 10, rng)
    for _ in range(200):
        params = run_epoch(params, X, y, rng.permutation(len(X)), 0.6, 20)
        if np.count_nonzero(predict(params, X) != y) == 0:
            break
    assert all(np.isfinite(v).all() for v in params.values())
    return params


def test_gradients(h=1e-6):
    rng = np.random.default_rng(7)
    p = init_params(3, 4, 2, rng)
    X, y = rng.normal(size=(5, 3)), rng.integers(0, 2, 5)
    _, analytic = backward(p, X, y)
    for k in p:
        for pos in np.ndindex(p[k].shape):
            p[k][pos] += h
            up = backward(p, X, y)[0]
            p[k][pos] -= 2 * h
            down = backward(p, X, y)[0]
            p[k][pos] += h
            assert abs((up - down) / (2 * h) - analytic[k][pos]) < 1e-6, (k, pos)
