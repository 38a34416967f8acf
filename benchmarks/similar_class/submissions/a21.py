"""My solution to the digit network assignment."""
import numpy as np


# ---------- utilities ----------

def hit_rate(net, data, labels):
    return np.count_nonzero(labels == predict(net, data)) / len(labels)


def new_weights(n_from, n_to, gen):
    r = np.sqrt(6 / (n_from + n_to))
    w = gen.uniform(-r, r, n_from * n_to)
    return w.reshape(n_from, n_to), np.zeros(n_to)


def stabilise(s):
    return (s.T - np.max(s, axis=1)).T


# ---------- forward direction ----------

def linear(X, W, b):
    return X @ W + b


def sigmoid(a):
    return 1 / (1 + np.exp(-np.clip(a, -600, 600)))


def softmax(scores):
    e = np.exp(stabilise(scores))
    tot = np.sum(e, axis=1)
    return (e.T / tot).T


def init_params(n_in, n_hidden, n_out, rng):
    w_a, b_a = new_weights(n_in, n_hidden, rng)
    w_b, b_b = new_weights(n_hidden, n_out, rng)
    return {'W1': w_a, 'W2': w_b, 'b1': b_a, 'b2': b_b}


def forward(params, X):
    h = sigmoid(linear(X, params['W1'], params['b1']))
    s = linear(h, params['W2'], params['b2'])
    return s, h


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


# ---------- gradients ----------

def linear_backward(grad_out, X, W):
    db = np.sum(grad_out, axis=0)
    dW = X.T @ grad_out
    dX = grad_out @ W.T
    return dX, dW, db


def sigmoid_backward(grad_z, z):
    d = z * (1 - z)
    return grad_z * d


def softmax_cross_entropy(scores, y):
    n = len(y)
    ds = softmax(scores) / n
    for r in range(n):
        ds[r, y[r]] -= 1 / n
    st = stabilise(scores)
    picked = np.array([st[r, y[r]] for r in range(n)])
    log_tot = np.log(np.sum(np.exp(st), axis=1))
    return np.average(log_tot - picked), ds


def backward(params, X, y):
    s, h = forward(params, X)
    cost, d = softmax_cross_entropy(s, y)
    out = dict.fromkeys(params)
    d, out['W2'], out['b2'] = linear_backward(d, h, params['W2'])
    d = sigmoid_backward(d, h)
    d, out['W1'], out['b1'] = linear_backward(d, X, params['W1'])
    return cost, out


# ---------- learning ----------

def sgd_step(params, grads, lr):
    return {k: w - lr * grads[k] for k, w in params.items()}


def train(params, X, y, orders, lr, batch_size):
    costs = []
    for perm in orders:
        todo = list(perm)
        while todo:
            now, todo = todo[:batch_size], todo[batch_size:]
            _, g = backward(params, X[now], y[now])
            params = sgd_step(params, g, lr)
        s, _ = forward(params, X)
        c, _ = softmax_cross_entropy(s, y)
        costs.append(c)
    return params, np.array(costs)


def fit_digits(X, y, rng):
    top, winner = -1, None
    idx = rng.permutation(len(y))
    val = idx[:100]
    tr = idx[100:]
    for eta in (0.5, 1.0, 1.5):  # small grid search
        perms = np.array([rng.permutation(len(tr)) for _ in range(30)])
        net = init_params(64, 50, 10, rng)
        net, _ = train(net, X[tr], y[tr], perms, eta, 20)
        acc = hit_rate(net, X[val], y[val])
        if top < acc:
            winner, top = net, acc
    return winner
