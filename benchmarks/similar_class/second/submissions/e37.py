import numpy as np


def sigmoid(a):
    """Squash to (0, 1)."""
    return 1.0 / (1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    """Gradient through the squash."""
    return np.multiply(grad_z, z * (1.0 - z))


def softmax(scores):
    """Row-wise probabilities."""
    examples, classes = np.shape(scores)
    row_max = np.max(scores, axis=1).reshape(examples, 1)
    powers = np.exp(scores - np.tile(row_max, (1, classes)))
    row_total = np.sum(powers, axis=1).reshape(examples, 1)
    return powers / np.tile(row_total, (1, classes))


def softmax_cross_entropy(scores, y):
    """Average surprise, and its gradient."""
    examples, classes = np.shape(scores)
    shifted = scores - np.max(scores, axis=1).reshape(examples, 1)
    log_probs = shifted - np.log(np.sum(np.exp(shifted), axis=1)).reshape(examples, 1)
    truth = np.zeros((examples, classes))
    for row in range(examples):
        truth[row, y[row]] = 1
    gradient = (softmax(scores) - truth) / examples
    return -np.sum(np.sum(truth * log_probs)) / examples, gradient


def linear(X, W, b):
    """Affine map."""
    offsets = np.tile(b, (np.size(X, 0), 1))
    return np.dot(X, W) + offsets


def linear_backward(grad_out, X, W):
    """Gradients of the affine map."""
    for_bias = np.sum(grad_out, axis=0)
    for_input = np.dot(grad_out, W.T)
    for_weights = np.dot(X.T, grad_out)
    return for_input, for_weights, for_bias


def init_params(n_in, n_hidden, n_out, rng):
    """Starting point."""
    model = {}
    model["b1"] = np.zeros(n_hidden)
    model["b2"] = np.zeros(n_out)
    inner = np.sqrt(6 / (n_in + n_hidden))
    model["W1"] = 2 * inner * rng.random((n_in, n_hidden)) - inner
    outer = np.sqrt(6 / (n_hidden + n_out))
    model["W2"] = 2 * outer * rng.random((n_hidden, n_out)) - outer
    return model


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def backward(params, X, y):
    slopes = {}
    scores, hidden = forward(params, X)
    loss, at_scores = softmax_cross_entropy(scores, y)
    at_hidden, slopes["W2"], slopes["b2"] = linear_backward(at_scores, hidden, params["W2"])
    at_sums = sigmoid_backward(at_hidden, hidden)
    _, slopes["W1"], slopes["b1"] = linear_backward(at_sums, X, params["W1"])
    return loss, slopes


def predict(params, X):
    scores, _ = forward(params, X)
    return np.argmax(scores, axis=1)


def sgd_step(params, grads, lr):
    for name in ("W1", "b1", "W2", "b2"):
        params[name] = params[name] - lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    epochs, examples = np.shape(orders)
    history = np.zeros(epochs)
    batches = int(np.ceil(examples / batch_size))
    for epoch in range(epochs):
        for batch in range(batches):
            stop = min(examples, (batch + 1) * batch_size)
            chosen = orders[epoch, batch * batch_size:stop]
            _, slopes = backward(params, X[chosen, :], y[chosen])
            params = sgd_step(params, slopes, lr)
        history[epoch], _ = backward(params, X, y)
    return params, history


def fit_digits(X, y, rng):
    examples, pixels = np.shape(X)
    epochs = 55
    model = init_params(pixels, 44, 10, rng)
    shuffles = np.zeros((epochs, examples), dtype=int)
    for epoch in range(epochs):
        shuffles[epoch, :] = rng.permutation(examples)
    model, _ = train(model, X, y, shuffles, lr=0.75, batch_size=25)
    return model
