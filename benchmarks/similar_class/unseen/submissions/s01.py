"""
neural_net.py

Layout: primitives, then the model, then optimisation.
"""
import numpy as np

ROWS, COLS = 0, 1
N_DIGITS = 10


# --- primitives ---------------------------------------------------------

def sigmoid(a):
    # beyond 40 the result is 0 or 1 to well within the tolerance
    return 1 / (1 + np.exp(np.clip(-a, -40, 40)))


def sigmoid_backward(grad_z, z):
    complement = 1 - z
    return grad_z * z * complement


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return (
        grad_out @ W.T,
        X.T @ grad_out,
        grad_out.sum(axis=ROWS),
    )


def _softmax_and_log(scores):
    offset = scores - scores.max(axis=COLS, keepdims=True)
    mass = np.exp(offset)
    partition = mass.sum(axis=COLS, keepdims=True)
    return mass / partition, offset - np.log(partition)


def softmax(scores):
    return _softmax_and_log(scores)[0]


def softmax_cross_entropy(scores, y):
    prob, log_prob = _softmax_and_log(scores)
    truth = tuple(zip(*enumerate(y)))
    prob[truth] -= 1
    return -log_prob[truth].mean(), prob / scores.shape[ROWS]


# --- model --------------------------------------------------------------

def _new_layer(suffix, n_from, n_to, rng):
    spread = np.sqrt(6 / (n_from + n_to))
    return {
        f"W{suffix}": rng.uniform(-spread, +spread, (n_from, n_to)),
        f"b{suffix}": np.zeros(n_to),
    }


def init_params(n_in, n_hidden, n_out, rng):
    return {**_new_layer(1, n_in, n_hidden, rng), **_new_layer(2, n_hidden, n_out, rng)}


def _apply(params, suffix, inputs):
    return linear(inputs, params[f"W{suffix}"], params[f"b{suffix}"])


def _unapply(params, suffix, inputs, signal):
    signal, d_weight, d_bias = linear_backward(signal, inputs, params[f"W{suffix}"])
    return signal, {f"W{suffix}": d_weight, f"b{suffix}": d_bias}


def forward(params, X):
    hidden = sigmoid(_apply(params, 1, X))
    return _apply(params, 2, hidden), hidden


def predict(params, X):
    scores, _ = forward(params, X)
    return scores.argmax(axis=COLS)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, signal = softmax_cross_entropy(scores, y)
    signal, late = _unapply(params, 2, hidden, signal)
    _, early = _unapply(params, 1, X, sigmoid_backward(signal, hidden))
    return loss, {**early, **late}


# --- optimisation -------------------------------------------------------

def sgd_step(params, grads, lr):
    for name, value in params.items():
        value -= lr * grads[name]
    return params


def _epochs(params, X, y, orders, lr, batch_size):
    for order in orders:
        for rows in np.array_split(order, range(batch_size, len(order), batch_size)):
            _, grads = backward(params, X[rows], y[rows])
            sgd_step(params, grads, lr)
        loss, _ = backward(params, X, y)
        yield loss


def train(params, X, y, orders, lr, batch_size):
    return params, list(_epochs(params, X, y, orders, lr, batch_size))


def fit_digits(X, y, rng):
    params = init_params(X.shape[COLS], 50, N_DIGITS, rng)
    orders = (rng.permutation(X.shape[ROWS]) for _ in range(120))
    for loss in _epochs(params, X, y, orders, lr=0.9, batch_size=50):
        if loss < 0.03:
            break
    return params
