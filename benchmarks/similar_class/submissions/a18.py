import time
import numpy as np


def sigmoid(a):
    ex = np.exp(-a)
    return 1. / (1. + ex)


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1. - z))


def linear(X, W, b):
    return (X @ W) + b.reshape(1, -1)


def linear_backward(grad_out, X, W):
    dx = grad_out @ W.T
    dw = X.T @ grad_out
    db = np.sum(grad_out, axis=0)
    return dx, dw, db


def softmax(scores):
    x = scores - scores.max(axis=1, keepdims=True)
    x = np.exp(x)
    x = x / x.sum(axis=1, keepdims=True)
    return x


def softmax_cross_entropy(scores, y):
    bs = y.shape[0]
    x = scores - scores.max(axis=1, keepdims=True)
    x = x - np.log(np.exp(x).sum(axis=1, keepdims=True))
    ds = np.exp(x)
    ds[np.arange(bs), y] -= 1.
    return -x[np.arange(bs), y].sum() / bs, ds / bs


def init_params(n_in, n_hidden, n_out, rng):
    k1 = np.sqrt(6. / (n_in + n_hidden))
    k2 = np.sqrt(6. / (n_hidden + n_out))
    return dict(
        W1=k1 * rng.uniform(-1., 1., size=(n_in, n_hidden)),
        W2=k2 * rng.uniform(-1., 1., size=(n_hidden, n_out)),
        b1=np.zeros(n_hidden, dtype=float),
        b2=np.zeros(n_out, dtype=float),
    )


def forward(params, X):
    z1 = linear(X, params['W1'], params['b1'])
    a1 = sigmoid(z1)
    z2 = linear(a1, params['W2'], params['b2'])
    return z2, a1


def predict(params, X):
    z2, a1 = forward(params, X)
    return z2.argmax(-1)


def backward(params, X, y):
    z2, a1 = forward(params, X)
    cost, dz2 = softmax_cross_entropy(z2, y)
    da1, dW2, db2 = linear_backward(dz2, a1, params['W2'])
    dz1 = sigmoid_backward(da1, a1)
    # input gradient isn't needed, so skip that matmul
    dW1 = X.T @ dz1
    db1 = np.sum(dz1, axis=0)
    return cost, dict(W1=dW1, W2=dW2, b1=db1, b2=db2)


def sgd_step(params, grads, lr):
    for k in params:
        params[k] -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    costs = []
    for idx in orders:
        for i in range(0, len(idx), batch_size):
            mb = idx[i:i + batch_size]
            _, grads = backward(params, X[mb], y[mb])
            params = sgd_step(params, grads, lr)
        z2, _ = forward(params, X)
        costs.append(softmax_cross_entropy(z2, y)[0])
    return params, np.asarray(costs)


def fit_digits(X, y, rng):
    # adam + a bit of weight decay
    t0 = time.time()
    w = init_params(64, 128, 10, rng)
    m = {k: 0. for k in w}
    v = {k: 0. for k in w}
    beta1, beta2 = .9, .999
    for t in range(1, 2501):
        mb = rng.choice(y.shape[0], 64, replace=False)
        g = backward(w, X[mb], y[mb])[1]
        for k in w:
            if k.startswith('W'):
                g[k] += 1e-4 * w[k]
            m[k] = beta1 * m[k] + (1 - beta1) * g[k]
            v[k] = beta2 * v[k] + (1 - beta2) * g[k] ** 2
            m_hat = m[k] / (1 - beta1 ** t)
            v_hat = v[k] / (1 - beta2 ** t)
            w[k] -= 6e-3 * m_hat / (np.sqrt(v_hat) + 1e-8)
        if time.time() - t0 > 7:
            break
    return w
