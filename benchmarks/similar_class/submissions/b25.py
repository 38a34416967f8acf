import numpy as np


def one_hot(label, length):
    vec = np.zeros(length)
    vec[label] = 1.0
    return vec


def glorot_limit(fan_in, fan_out):
    return np.sqrt(6) / np.sqrt(fan_in + fan_out)


def log_sum_exp(row):
    peak = max(row)
    total = sum(np.exp(row - peak))
    return np.log(total) + peak


def linear(X, W, b):
    """Weighted sums plus bias."""
    flipped = W.T @ X.T + b[:, None]
    return flipped.T


def linear_backward(grad_out, X, W):
    """Gradients of the linear layer."""
    upstream = grad_out.T
    grad_b = upstream.sum(axis=1)
    grad_W = (upstream @ X).T
    grad_X = (W @ upstream).T
    return grad_X, grad_W, grad_b


def sigmoid(a):
    """Squash into (0, 1)."""
    return 1.0 / (1.0 + np.e ** -a)


def sigmoid_backward(grad_z, z):
    """Multiply by the local slope."""
    return grad_z * (z * (1.0 - z))


def softmax_cross_entropy(scores, y):
    """Average loss and its gradient."""
    batch, n_classes = scores.shape
    targets = np.array([one_hot(label, n_classes) for label in y])
    total = 0
    for row, label in zip(scores, y):
        total += log_sum_exp(row) - row[label]
    return total / batch, (softmax(scores) - targets) / batch


def softmax(scores):
    """Compare every pair of classes."""
    pairwise = np.exp(scores[:, np.newaxis, :] - scores[:, :, np.newaxis])
    return 1.0 / pairwise.sum(axis=2)


def init_params(n_in, n_hidden, n_out, rng):
    """Random weights, zero biases."""
    first = rng.random((n_in, n_hidden)) * 2 - 1
    second = rng.random((n_hidden, n_out)) * 2 - 1
    return {
        'W1': first * glorot_limit(*first.shape),
        'b1': np.zeros(n_hidden),
        'W2': second * glorot_limit(*second.shape),
        'b2': np.zeros(n_out),
    }


def predict(params, X):
    """Take the top class."""
    ranking = np.argsort(forward(params, X)[0], axis=1)
    return ranking[:, -1]


def forward(params, X):
    """Apply both layers."""
    def output_layer(inputs):
        return linear(inputs, params['W2'], params['b2'])

    def hidden_layer(inputs):
        return linear(inputs, params['W1'], params['b1'])

    hidden = sigmoid(hidden_layer(X))
    return output_layer(hidden), hidden


def sgd_step(params, grads, lr):
    """One update."""
    return {key: params[key] - lr * grads[key] for key in params}


def backward(params, X, y):
    """Accumulate over the batch."""
    grads = {key: np.zeros(params[key].shape) for key in params}
    scores, hidden = forward(params, X)
    loss, errors = softmax_cross_entropy(scores, y)
    for pixels, units, out_error in zip(X, hidden, errors):
        grads['b2'] += out_error
        grads['W2'] += np.outer(units, out_error)
        hid_error = np.diag(units * (1 - units)) @ (params['W2'] @ out_error)
        grads['b1'] += hid_error
        grads['W1'] += np.outer(pixels, hid_error)
    return loss, grads


def fit_digits(X, y, rng):
    """Thirty units were enough."""
    model = init_params(64, 30, 10, rng)
    shuffles = [rng.permutation(len(X)) for _ in range(24)]
    return train(model, X, y, shuffles, 0.9, 20)[0]


def train(params, X, y, orders, lr, batch_size):
    """Minibatch descent."""
    losses = []
    whole, extra = divmod(len(X), batch_size)
    lengths = whole * [batch_size]
    if extra:
        lengths.append(extra)
    for order in orders:
        cursor = 0
        for length in lengths:
            rows = [order[cursor + j] for j in range(length)]
            cursor = cursor + length
            _, grads = backward(params, X[rows], y[rows])
            params = sgd_step(params, grads, lr)
        scores, _ = forward(params, X)
        loss, _ = softmax_cross_entropy(scores, y)
        losses.append(loss)
    return params, losses
