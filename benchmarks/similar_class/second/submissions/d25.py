import itertools as it

import numpy as np


def sigmoid(a):
    return (np.tanh(0.5 * a) + 1.0) / 2.0


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X.dot(W) + b


def linear_backward(grad_out, X, W):
    return grad_out.dot(W.T), X.T.dot(grad_out), grad_out.sum(axis=0)


def softmax(scores):
    return (e := np.exp(scores - scores.max(-1)[..., None])) / e.sum(-1)[..., None]


def softmax_cross_entropy(scores, y):
    idx = np.arange(n := len(y))
    margins = scores - scores[idx, y][:, None]  # true class sits at 0
    loss = np.logaddexp.reduce(margins, axis=-1).mean()
    grad = softmax(scores)
    np.subtract.at(grad, (idx, y), 1)
    return loss, grad / n


def init_params(n_in, n_hidden, n_out, rng):
    dims = list(enumerate([(n_in, n_hidden), (n_hidden, n_out)], start=1))
    weights = {f"W{l}": rng.uniform(-1, 1, d) * (6 / sum(d)) ** 0.5 for l, d in dims}
    biases = {f"b{l}": np.zeros(d[-1]) for l, d in dims}
    return {**weights, **biases}


def _layer(params, l):
    return params[f"W{l}"], params[f"b{l}"]


def forward(params, X):
    hid = sigmoid(linear(X, *_layer(params, 1)))
    return linear(hid, *_layer(params, 2)), hid


def predict(params, X):
    scores, _ = forward(params, X)
    return scores.argmax(-1)


def backward(params, X, y):
    (w_in, _), (w_out, _) = _layer(params, 1), _layer(params, 2)
    scores, hid = forward(params, X)
    loss, delta = softmax_cross_entropy(scores, y)
    delta, dw_out, db_out = linear_backward(delta, hid, w_out)
    delta = sigmoid_backward(delta, hid)
    delta, dw_in, db_in = linear_backward(delta, X, w_in)
    return loss, {"W1": dw_in, "W2": dw_out, "b1": db_in, "b2": db_out}


def sgd_step(params, grads, lr):
    params.update((k, params[k] - lr * g) for k, g in grads.items())
    return params


def train(params, X, y, orders, lr, batch_size):
    def run():
        for stream in map(iter, orders):
            while chunk := list(it.islice(stream, batch_size)):
                _, g = backward(params, X[chunk], y[chunk])
                sgd_step(params, g, lr)
            yield backward(params, X, y)[0]

    losses = list(run())
    return params, losses


def fit_digits(X, y, rng):
    # average the weights of the last epochs to smooth out sgd noise
    net, snapshots = init_params(64, 75, 10, rng), []
    for _ in range(70):
        net, _ = train(net, X, y, rng.permutation(len(X))[None], lr=1.4, batch_size=16)
        snapshots.append(dict(net))
    return {k: np.mean([s[k] for s in snapshots[-15:]], axis=0) for k in net}
