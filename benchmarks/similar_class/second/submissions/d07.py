import numpy as np


def sigmoid(a):
    a = np.asarray(a, dtype=float)
    out = np.empty_like(a)
    pos = a >= 0
    out[pos] = 1 / (1 + np.exp(-a[pos]))
    ea = np.exp(a[~pos])
    out[~pos] = ea / (1 + ea)
    return out


def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    return np.dot(grad_out, W.T), np.dot(X.T, grad_out), np.sum(grad_out, axis=0)


def softmax(scores):
    top = np.amax(scores, axis=1)
    unnorm = np.exp(scores - top[:, np.newaxis])
    totals = np.sum(unnorm, axis=1)
    return unnorm / totals[:, np.newaxis]


def softmax_cross_entropy(scores, y):
    rows = np.arange(y.size)
    top = np.amax(scores, axis=1)
    lse = top + np.log(np.sum(np.exp(scores - top[:, np.newaxis]), axis=1))
    onehot = np.zeros_like(scores)
    onehot[rows, y] = 1.0
    return np.mean(lse - scores[rows, y]), (softmax(scores) - onehot) / y.size


def init_params(n_in, n_hidden, n_out, rng):
    sizes = [n_in, n_hidden, n_out]
    params = {}
    for i in (1, 2):
        r = np.sqrt(6 / (sizes[i - 1] + sizes[i]))
        params[f"W{i}"] = rng.uniform(-r, r, size=(sizes[i - 1], sizes[i]))
        params[f"b{i}"] = np.zeros(sizes[i])
    return params


def forward(params, X):
    pre = linear(X, params["W1"], params["b1"])
    act = sigmoid(pre)
    return linear(act, params["W2"], params["b2"]), act


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    logits, act = forward(params, X)
    loss, g_logits = softmax_cross_entropy(logits, y)
    g_act, *top_layer = linear_backward(g_logits, act, params["W2"])
    _, *bottom_layer = linear_backward(sigmoid_backward(g_act, act), X, params["W1"])
    return loss, dict(zip(["W1", "b1", "W2", "b2"], bottom_layer + top_layer))


def sgd_step(params, grads, lr):
    updated = {}
    for name in params:
        updated[name] = params[name] - lr * grads[name]
    return updated


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        remaining = order
        while len(remaining) > 0:
            batch, remaining = remaining[:batch_size], remaining[batch_size:]
            grads = backward(params, X[batch], y[batch])[1]
            params = sgd_step(params, grads, lr)
        logits = forward(params, X)[0]
        losses.append(softmax_cross_entropy(logits, y)[0])
    return params, losses


def accuracy(params, X, y):
    return np.mean(predict(params, X) == y)


def fit_digits(X, y, rng):
    # hold out a tenth and keep whichever epoch does best on it
    shuffle = rng.permutation(len(y))
    n_val = len(y) // 10
    val, tr = shuffle[:n_val], shuffle[n_val:]
    params = init_params(64, 60, 10, rng)
    best, best_acc = params, 0.0
    stale = 0
    for epoch in range(120):
        order = rng.permutation(len(tr)).reshape(1, -1)
        params, _ = train(params, X[tr], y[tr], order, 0.9, 30)
        acc = accuracy(params, X[val], y[val])
        if acc >= best_acc:
            best, best_acc, stale = params, acc, 0
        else:
            stale += 1
            if stale == 25:
                break
    return best
