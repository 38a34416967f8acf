"""My solution to the neural network assignment."""

import numpy as np


def sigmoid_backward(grad_z, z):
    # chain rule
    return z * (1 - z) * grad_z


def sigmoid(a):
    work = np.array(a, dtype=np.float64)
    np.negative(work, out=work)
    np.exp(work, out=work)
    return 1 / (work + 1)


def linear_backward(grad_out, X, W):
    grad_bias = np.sum(grad_out, axis=0)
    return np.matmul(grad_out, W.T), np.matmul(X.T, grad_out), grad_bias


def linear(X, W, b):
    result = np.matmul(X, W)
    result += b
    return result


def softmax(scores):
    return normalise(scores, with_logs=False)[0]


def softmax_cross_entropy(scores, y):
    probs, log_probs = normalise(scores, with_logs=True)
    examples, classes = scores.shape
    scale = 1 / examples
    # where each true label sits in the flattened array
    positions = y + np.arange(0, examples * classes, classes)
    mean_loss = -scale * log_probs.flat[positions].sum()
    probs.flat[positions] -= 1
    return mean_loss, probs * scale


def normalise(values, with_logs):
    shifted = values - np.max(values, axis=1)[:, None]
    powers = np.exp(shifted)
    totals = np.sum(powers, axis=1)[:, None]
    if not with_logs:
        return powers / totals, None
    else:
        return powers / totals, shifted - np.log(totals)


def forward(params, X):
    sums = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(sums)
    return linear(hidden, params["W2"], params["b2"]), hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def init_params(n_in, n_hidden, n_out, rng):
    split = n_in * n_hidden
    numbers = rng.uniform(-1, 1, split + n_hidden * n_out)
    range_two = np.sqrt(6 / (n_hidden + n_out))
    range_one = np.sqrt(6 / (n_in + n_hidden))
    return {
        "W1": numbers[:split].reshape(n_in, n_hidden) * range_one,
        "b1": np.zeros(n_hidden),
        "W2": numbers[split:].reshape(n_hidden, n_out) * range_two,
        "b2": np.zeros(n_out),
    }


def backward(params, X, y):
    scores, hidden = forward(params, X)
    mean_loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_sums = sigmoid_backward(grad_hidden, hidden)
    grad_b1 = np.sum(grad_sums, axis=0)
    grad_W1 = np.matmul(X.T, grad_sums)
    return mean_loss, {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}


def train(params, X, y, orders, lr, batch_size):
    examples = len(X)
    history = np.empty(len(orders))
    begin = 0
    epoch = 0
    while epoch < len(orders):
        finish = min(examples, begin + batch_size)
        chosen = orders[epoch][begin:finish]
        gradients = backward(params, X.take(chosen, 0), y.take(chosen))[1]
        sgd_step(params, gradients, lr)
        begin = finish % examples
        if begin == 0:
            # this epoch is over
            scores, _ = forward(params, X)
            history[epoch], _ = softmax_cross_entropy(scores, y)
            epoch = epoch + 1
    return params, history


def sgd_step(params, grads, lr):
    for name in params:
        change = lr * grads[name]
        np.subtract(params[name], change, out=params[name])
    return params


def fit_digits(X, y, rng):
    rate = 1.0
    model = init_params(64, 60, 10, rng)
    while rate > 0.04:
        train(model, X, y, [rng.permutation(len(X)) for _ in range(15)], rate, 16)
        rate = rate * 0.5
    return model
