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
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = grad_out.sum(axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    n = len(y)
    top = scores.max(axis=1)
    lse = top + np.log(np.exp(scores - top[:, None]).sum(axis=1))
    loss = np.mean(lse - scores[range(n), y])
    grad = softmax(scores) / n
    grad[range(n), y] -= 1 / n
    return loss, grad


def init_params(n_in, n_hidden, n_out, rng):
    sizes = [n_in, n_hidden, n_out]
    params = {}
    for i in (1, 2):
        r = np.sqrt(6 / (sizes[i - 1] + sizes[i]))
        params[f"W{i}"] = rng.uniform(-r, r, (sizes[i - 1], sizes[i]))
        params[f"b{i}"] = np.zeros(sizes[i])
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, upstream = softmax_cross_entropy(scores, y)
    grads = {}
    for i, layer_input in ((2, hidden), (1, X)):
        upstream, grads[f"W{i}"], grads[f"b{i}"] = linear_backward(upstream, layer_input, params[f"W{i}"])
        if i == 2:
            upstream = sigmoid_backward(upstream, hidden)
    return loss, grads


def sgd_step(params, grads, lr):
    for name in grads:
        params[name] -= lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        Xs, ys = X[order], y[order]
        for lo in range(0, len(ys), batch_size):
            window = slice(lo, lo + batch_size)
            _, grads = backward(params, Xs[window], ys[window])
            sgd_step(params, grads, lr)
        losses.append(backward(params, X, y)[0])
    return params, np.array(losses)


def fit_digits(X, y, rng):
    # hold out a tenth and keep the best snapshot
    shuffled = rng.permutation(len(y))
    val, tr = shuffled[: len(y) // 10], shuffled[len(y) // 10 :]
    params = init_params(X.shape[1], 64, 10, rng)
    best, best_loss, stale = None, np.inf, 0
    for _ in range(150):
        order = rng.permutation(len(tr))[None, :]
        params, _ = train(params, X[tr], y[tr], order, 0.9, 30)
        val_loss = backward(params, X[val], y[val])[0]
        if val_loss < best_loss:
            best = {k: v.copy() for k, v in params.items()}
            best_loss, stale = val_loss, 0
        else:
            stale += 1
            if stale == 15:
                break
    return best
