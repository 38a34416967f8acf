from typing import Dict, List, Tuple

import numpy as np

Params = Dict[str, np.ndarray]


def sigmoid(a):
    decay = np.exp(-np.abs(a))
    return np.where(a >= 0, 1 / (1 + decay), decay / (1 + decay))


def sigmoid_backward(grad_z, z):
    assert np.shape(grad_z) == np.shape(z)
    return grad_z * z * (1 - z)


def linear(X, W, b):
    assert X.shape[1] == W.shape[0], "inner sizes differ"
    return X @ W + b


def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = grad_out.sum(axis=0)
    assert grad_X.shape == X.shape and grad_W.shape == W.shape
    return grad_X, grad_W, grad_b


def softmax(scores):
    stable_scores = scores - np.max(scores, axis=1, keepdims=True)
    exp_scores = np.exp(stable_scores)
    return exp_scores / np.sum(exp_scores, axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    num_examples = scores.shape[0]
    example_ids = np.arange(num_examples)

    stable_scores = scores - np.max(scores, axis=1, keepdims=True)
    log_normalizer = np.log(np.sum(np.exp(stable_scores), axis=1))
    loss = -np.mean(stable_scores[example_ids, y] - log_normalizer)

    grad_scores = softmax(scores)
    grad_scores[example_ids, y] -= 1
    grad_scores /= num_examples
    return loss, grad_scores


def xavier(fan_in: int, fan_out: int, rng) -> np.ndarray:
    radius = np.sqrt(6 / (fan_in + fan_out))
    return rng.uniform(-radius, radius, size=(fan_in, fan_out))


def init_params(n_in, n_hidden, n_out, rng):
    return {
        "W1": xavier(n_in, n_hidden, rng),
        "b1": np.zeros(n_hidden),
        "W2": xavier(n_hidden, n_out, rng),
        "b2": np.zeros(n_out),
    }


def forward(params, X):
    pre_activation = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(pre_activation)
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    scores, _ = forward(params, X)
    return np.argmax(scores, axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)

    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_pre_activation = sigmoid_backward(grad_hidden, hidden)
    _, grad_W1, grad_b1 = linear_backward(grad_pre_activation, X, params["W1"])

    grads = {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}
    for key, grad in grads.items():
        assert grad.shape == params[key].shape, key
    return loss, grads


def sgd_step(params, grads, lr):
    for key, grad in grads.items():
        params[key] -= lr * grad
    return params


def run_epoch(params: Params, X, y, lr: float, batch_size: int) -> Params:
    """X and y must already be in visiting order."""
    for first in range(0, X.shape[0], batch_size):
        window = slice(first, first + batch_size)
        _, grads = backward(params, X[window], y[window])
        params = sgd_step(params, grads, lr)
    return params


def train(params, X, y, orders, lr, batch_size):
    if batch_size < 1:
        raise ValueError("batch_size must be positive")
    losses: List[float] = []
    for order in orders:
        params = run_epoch(params, X[order], y[order], lr, batch_size)
        full_loss, _ = backward(params, X, y)
        losses.append(float(full_loss))
    return params, losses


def fit_digits(X, y, rng):
    """SGD with momentum."""
    params = init_params(X.shape[1], 64, 10, rng)
    velocity = {key: np.zeros_like(value) for key, value in params.items()}
    for _ in range(50):
        # array_split keeps the batches about equal
        for batch_ids in np.array_split(rng.permutation(X.shape[0]), 40):
            _, grads = backward(params, X[batch_ids], y[batch_ids])
            for key in velocity:
                velocity[key] = 0.9 * velocity[key] + grads[key]
            params = sgd_step(params, velocity, 0.2)
    return params
