from collections import namedtuple

import numpy as np

Split = namedtuple("Split", "X y")


def sigmoid(a):
    z = np.exp(-np.fabs(a))
    return np.where(np.signbit(a), z / (1 + z), 1 / (1 + z))


def sigmoid_backward(grad_z, z):
    return grad_z * (z - np.square(z))


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    bias_grad = grad_out.sum(axis=0)
    input_grad = grad_out @ W.T
    kernel_grad = X.T @ grad_out
    return input_grad, kernel_grad, bias_grad


def softmax(scores):
    numerators = np.exp(scores - scores.max(axis=1, keepdims=True))
    return numerators / numerators.sum(axis=1, keepdims=True)


def to_categorical(y, num_classes):
    return (np.arange(num_classes) == np.reshape(y, (-1, 1))).astype("float64")


def crossentropy_from_logits(y_true, logits):
    logits = logits - logits.max(axis=1, keepdims=True)
    return np.mean(np.log(np.exp(logits).sum(axis=1)) - (y_true * logits).sum(axis=1))


def softmax_cross_entropy(scores, y):
    y_true = to_categorical(y, scores.shape[1])
    y_pred = softmax(scores)
    return crossentropy_from_logits(y_true, scores), (y_pred - y_true) / y_true.shape[0]


def init_params(n_in, n_hidden, n_out, rng):
    weights = {}
    input_dim = n_in
    for index, units in enumerate([n_hidden, n_out]):
        limit = np.sqrt(6 / (input_dim + units))
        weights["W%d" % (index + 1)] = rng.uniform(-limit, limit, (input_dim, units))
        weights["b%d" % (index + 1)] = np.zeros(units)
        input_dim = units
    return weights


def forward(params, X):
    x = linear(X, params["W1"], params["b1"])
    x = hidden = sigmoid(x)
    x = linear(x, params["W2"], params["b2"])
    return x, hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=-1)


def backward(params, X, y):
    logits, hidden = forward(params, X)
    loss, g = softmax_cross_entropy(logits, y)
    g, kernel2, bias2 = linear_backward(g, hidden, params["W2"])
    g, kernel1, bias1 = linear_backward(sigmoid_backward(g, hidden), X, params["W1"])
    return loss, {"W1": kernel1, "b1": bias1, "W2": kernel2, "b2": bias2}


def sgd_step(params, grads, lr):
    return {var: value - lr * grads[var] for var, value in params.items()}


def evaluate(params, data):
    logits, _ = forward(params, data.X)
    return crossentropy_from_logits(to_categorical(data.y, logits.shape[1]), logits)


def train(params, X, y, orders, lr, batch_size):
    history = {"loss": []}
    steps_per_epoch = -(-len(X) // batch_size)
    for order in orders:
        for step in range(steps_per_epoch):
            ids = order[step * batch_size:][:batch_size]
            _, grads = backward(params, X[ids], y[ids])
            params = sgd_step(params, grads, lr)
        history["loss"].append(evaluate(params, Split(X, y)))
    return params, history["loss"]


def fit_digits(X, y, rng, patience=12):
    mix = rng.permutation(len(X))
    val, fit = Split(X[mix[:100]], y[mix[:100]]), Split(X[mix[100:]], y[mix[100:]])
    model = best_model = init_params(64, 80, 10, rng)
    best, wait = float("inf"), 0
    for epoch in range(150):
        model, _ = train(model, fit.X, fit.y, [rng.permutation(len(fit.y))], 0.8, 30)
        val_loss = evaluate(model, val)
        wait += 1
        if val_loss < best:
            best, best_model, wait = val_loss, model, 0
        elif wait >= patience:
            break
    return best_model
