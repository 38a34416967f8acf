import numpy as np


def sigmoid(a):
    clipped = np.clip(a, -500, 500)
    return 1.0 / (1.0 + np.exp(-clipped))


def sigmoid_backward(grad_z, z):
    local_slope = z * (1.0 - z)
    return local_slope * grad_z


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    # (N,M)x(M,D) = (N,D)
    grad_X = np.dot(grad_out, W.T)
    # (D,N)x(N,M) = (D,M)
    grad_W = np.dot(X.T, grad_out)
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def shift_rows(scores):
    """makes the biggest entry of each row 0"""
    return (scores.T - np.amax(scores, axis=1)).T


def softmax(scores):
    numerators = np.exp(shift_rows(scores))
    denominators = np.sum(numerators, axis=1)
    return (numerators.T / denominators).T


def softmax_cross_entropy(scores, y):
    count = len(y)
    shifted = shift_rows(scores)
    log_denominators = np.log(np.sum(np.exp(shifted), axis=1))
    true_scores = np.array([shifted[i][y[i]] for i in range(count)])
    surprises = log_denominators - true_scores

    gradient = softmax(scores) / count
    for i in range(count):
        gradient[i][y[i]] -= 1 / count
    return np.average(surprises), gradient


def make_layer(fan_in, fan_out, rng):
    limit = np.sqrt(6 / (fan_in + fan_out))
    weights = rng.uniform(-limit, limit, fan_in * fan_out)
    return weights.reshape(fan_in, fan_out), np.zeros(fan_out)


def init_params(n_in, n_hidden, n_out, rng):
    W1, b1 = make_layer(n_in, n_hidden, rng)
    W2, b2 = make_layer(n_hidden, n_out, rng)
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward(params, X):
    before_squash = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(before_squash)
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    scores = forward(params, X)[0]
    return np.argmax(scores, axis=1)


def backward(params, X, y):
    grads = dict.fromkeys(params)
    scores, hidden = forward(params, X)
    loss, flowing = softmax_cross_entropy(scores, y)
    flowing, grads["W2"], grads["b2"] = linear_backward(flowing, hidden, params["W2"])
    flowing = sigmoid_backward(flowing, hidden)
    flowing, grads["W1"], grads["b1"] = linear_backward(flowing, X, params["W1"])
    return loss, grads


def sgd_step(params, grads, lr):
    updated = {}
    for name, old_value in params.items():
        updated[name] = old_value - lr * grads[name]
    return updated


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        remaining = list(order)
        while len(remaining) > 0:
            batch = remaining[:batch_size]
            remaining = remaining[batch_size:]
            _, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        all_scores, _ = forward(params, X)
        epoch_loss, _ = softmax_cross_entropy(all_scores, y)
        losses.append(epoch_loss)
    return params, np.array(losses)


def accuracy(params, X, y):
    return np.count_nonzero(predict(params, X) == y) / len(y)


def fit_digits(X, y, rng):
    # hold some back and use them to pick the learning rate
    mixed = rng.permutation(len(y))
    held, used = mixed[:120], mixed[120:]
    best_params = None
    best_accuracy = -1
    for rate in [0.4, 0.9, 1.6]:
        candidate = init_params(64, 45, 10, rng)
        orders = np.array([rng.permutation(len(used)) for _ in range(28)])
        candidate, _ = train(candidate, X[used], y[used], orders, rate, 20)
        score = accuracy(candidate, X[held], y[held])
        if score > best_accuracy:
            best_accuracy = score
            best_params = candidate
    return best_params
