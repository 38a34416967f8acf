"""Backprop with closures: each op returns its value and a pullback."""
import numpy as np


def sigmoid(a):
    return (np.tanh(a / 2) + 1) / 2


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return np.tensordot(X, W, 1) + b


def linear_backward(grad_out, X, W):
    return (
        np.tensordot(grad_out, W, (1, 1)),
        np.tensordot(X, grad_out, (0, 0)),
        grad_out.sum(0),
    )


def softmax(scores):
    w = np.exp(scores - scores.max(-1)[..., None])
    return w / w.sum(-1)[..., None]


def softmax_cross_entropy(scores, y):
    p = softmax(scores)
    # the largest probability is 1 / sum(exp(s - c)), and never underflows
    gap = scores.max(-1) - scores[np.arange(y.size), y]
    value = np.mean(gap - np.log(p.max(-1)))
    return value, np.where(np.equal.outer(y, np.arange(p.shape[-1])), p - 1, p) / y.size


def init_params(n_in, n_hidden, n_out, rng):
    fans = {"1": (n_in, n_hidden), "2": (n_hidden, n_out)}
    tree = {"b" + i: np.zeros(o) for i, (_, o) in fans.items()}
    for i, fan in fans.items():
        tree["W" + i] = rng.uniform(-1.0, 1.0, fan) * np.sqrt(3 / np.mean(fan))
    return tree


def vjp(params, X):
    z = sigmoid(linear(X, params["W1"], params["b1"]))

    def pullback(ct):
        ct_z, *top = linear_backward(ct, z, params["W2"])
        ct_x, *bottom = linear_backward(sigmoid_backward(ct_z, z), X, params["W1"])
        return {"W1": bottom[0], "b1": bottom[1], "W2": top[0], "b2": top[1]}

    return linear(z, params["W2"], params["b2"]), z, pullback


def forward(params, X):
    return vjp(params, X)[:2]


def predict(params, X):
    return vjp(params, X)[0].argmax(-1)


def backward(params, X, y):
    out, _, pullback = vjp(params, X)
    value, ct = softmax_cross_entropy(out, y)
    return value, pullback(ct)


def tree_map(f, *trees):
    return {leaf: f(*(t[leaf] for t in trees)) for leaf in trees[0]}


def sgd_step(params, grads, lr):
    return tree_map(lambda p, g: p - lr * g, params, grads)


def train(params, X, y, orders, lr, batch_size):
    values = []
    for order in orders:
        edges = [*range(0, len(order), batch_size), len(order)]
        for a, b in zip(edges, edges[1:]):
            _, g = backward(params, X[order[a:b]], y[order[a:b]])
            params = sgd_step(params, g, lr)
        values.append(backward(params, X, y)[0])
    return params, np.array(values)


def fit_digits(X, y, rng):
    params = init_params(64, 72, 10, rng)
    nu = tree_map(np.ones_like, params)
    for rate in np.geomspace(2e-2, 5e-4, 2500):  # rmsprop
        i = rng.choice(len(y), 48, replace=False)
        _, g = backward(params, X[i], y[i])
        nu = tree_map(lambda n, d: 0.95 * n + 0.05 * d**2, nu, g)
        params = sgd_step(params, tree_map(lambda d, n: d / np.sqrt(n + 1e-10), g, nu), rate)
    return params
