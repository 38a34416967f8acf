"""One-hidden-layer network."""

import numpy as np

WIDTH = 80
SCHEDULE = [(1.5, 25), (0.6, 15), (0.15, 10)]  # (learning rate, epochs)


def sigmoid(a):
    # same function, but tanh never overflows
    return 0.5 * (1.0 + np.tanh(0.5 * a))


def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z


def linear(X, W, b):
    return X @ W + b[np.newaxis, :]


def linear_backward(grad_out, X, W):
    d_input = grad_out @ W.T
    d_weight = X.T @ grad_out
    d_bias = grad_out.sum(axis=0)
    return d_input, d_weight, d_bias


def _log_softmax(scores):
    centred = scores - scores.max(axis=-1, keepdims=True)
    return centred - np.log(np.exp(centred).sum(axis=-1, keepdims=True))


def softmax(scores):
    return np.exp(_log_softmax(scores))


def softmax_cross_entropy(scores, y):
    log_p = _log_softmax(scores)
    is_target = np.arange(scores.shape[1]) == np.asarray(y)[:, np.newaxis]
    return float(-log_p[is_target].mean()), (np.exp(log_p) - is_target) / len(scores)


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    for layer, shape in enumerate([(n_in, n_hidden), (n_hidden, n_out)], start=1):
        bound = np.sqrt(6.0 / sum(shape))
        params[f"W{layer}"] = rng.uniform(-bound, bound, size=shape)
        params[f"b{layer}"] = np.zeros(shape[1])
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    logits, _ = forward(params, X)
    return logits.argmax(axis=-1)


def backward(params, X, y):
    logits, hidden = forward(params, X)
    loss, d_logits = softmax_cross_entropy(logits, y)
    d_hidden, *top = linear_backward(d_logits, hidden, params["W2"])
    _, *bottom = linear_backward(sigmoid_backward(d_hidden, hidden), X, params["W1"])
    return loss, dict(zip(("W1", "b1", "W2", "b2"), bottom + top))


def sgd_step(params, grads, lr):
    return {name: params[name] - lr * grad for name, grad in grads.items()}


def _minibatches(X, y, order, size):
    for offset in range(0, len(order), size):
        chosen = order[offset:offset + size]
        yield X[chosen], y[chosen]


def _mean_loss(params, X, y):
    logits, _ = forward(params, X)
    return softmax_cross_entropy(logits, y)[0]


def train(params, X, y, orders, lr, batch_size):
    history = []
    for order in orders:
        for batch in _minibatches(X, y, order, batch_size):
            _, grads = backward(params, *batch)
            params = sgd_step(params, grads, lr)
        history.append(_mean_loss(params, X, y))
    return params, history


def fit_digits(X, y, rng):
    n, d = X.shape
    model = init_params(d, WIDTH, 10, rng)
    for rate, epochs in SCHEDULE:
        orders = np.stack([rng.permutation(n) for _ in range(epochs)])
        model, _ = train(model, X, y, orders, rate, batch_size=25)
    return model
