"""Homework: one-hidden-layer classifier."""
import numpy as np


def init_params(n_in, n_hidden, n_out, rng):
    weights = dict()
    bound_out = np.sqrt(6 / (n_hidden + n_out))
    bound_in = np.sqrt(6 / (n_in + n_hidden))
    weights["b1"] = np.zeros(n_hidden)
    weights["b2"] = np.zeros(n_out)
    weights["W1"] = 2 * bound_in * rng.random((n_in, n_hidden)) - bound_in
    weights["W2"] = 2 * bound_out * rng.random((n_hidden, n_out)) - bound_out
    return weights


def linear(X, W, b):
    count = X.shape[0]
    return X @ W + np.tile(b, (count, 1))


def sigmoid(a):
    return 1.0 / (1.0 + np.exp(-a))


def softmax(scores):
    count, classes = scores.shape
    biggest = np.reshape(np.max(scores, axis=1), (count, 1))
    exps = np.exp(scores - np.tile(biggest, (1, classes)))
    sums = np.reshape(np.sum(exps, axis=1), (count, 1))
    return exps / np.tile(sums, (1, classes))


def forward(params, X):
    pre = linear(X, params["W1"], params["b1"])
    act = sigmoid(pre)
    return linear(act, params["W2"], params["b2"]), act


def predict(params, X):
    logits, _ = forward(params, X)
    return np.argmax(logits, axis=1)


def softmax_cross_entropy(scores, y):
    count, classes = scores.shape
    probs = softmax(scores)
    each = np.zeros(count)
    onehot = np.zeros((count, classes))
    for row in range(count):
        # shift by the largest score for stability
        biggest = np.max(scores[row, :])
        each[row] = np.log(np.sum(np.exp(scores[row, :] - biggest))) - (scores[row, y[row]] - biggest)
        onehot[row, y[row]] = 1
    return np.mean(each), (probs - onehot) / count


def linear_backward(grad_out, X, W):
    for_bias = np.sum(grad_out, axis=0)
    for_weights = np.transpose(X) @ grad_out
    for_inputs = grad_out @ np.transpose(W)
    return for_inputs, for_weights, for_bias


def sigmoid_backward(grad_z, z):
    return np.multiply(grad_z, np.multiply(z, 1.0 - z))


def backward(params, X, y):
    result = dict()
    logits, act = forward(params, X)
    cost, g_logits = softmax_cross_entropy(logits, y)
    g_act, g_w2, g_b2 = linear_backward(g_logits, act, params["W2"])
    result["W2"] = g_w2
    result["b2"] = g_b2
    g_pre = sigmoid_backward(g_act, act)
    _, g_w1, g_b1 = linear_backward(g_pre, X, params["W1"])
    result["W1"] = g_w1
    result["b1"] = g_b1
    return cost, result


def sgd_step(params, grads, lr):
    params["b2"] = params["b2"] - lr * grads["b2"]
    params["W2"] = params["W2"] - lr * grads["W2"]
    params["b1"] = params["b1"] - lr * grads["b1"]
    params["W1"] = params["W1"] - lr * grads["W1"]
    return params


def train(params, X, y, orders, lr, batch_size):
    passes, count = np.shape(orders)
    curve = np.zeros(passes)
    steps = int(np.ceil(count / batch_size))
    for p in range(passes):
        for s in range(steps):
            stop = (s + 1) * batch_size
            if count < stop:  # the final batch can be short
                stop = count
            begin = s * batch_size
            chosen = orders[p, begin:stop]
            _, g = backward(params, X[chosen, :], y[chosen])
            params = sgd_step(params, g, lr)
        logits, _ = forward(params, X)
        curve[p], _ = softmax_cross_entropy(logits, y)
    return params, curve


def fit_digits(X, y, rng):
    count = X.shape[0]
    passes, width = 30, 44
    fresh = init_params(64, width, 10, rng)
    shuffles = np.zeros((passes, count), dtype=int)
    for p in range(passes):
        shuffles[p, :] = rng.permutation(count)
    model, _ = train(fresh, X, y, shuffles, 0.75, 25)
    return model
