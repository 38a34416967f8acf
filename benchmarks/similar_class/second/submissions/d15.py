import numpy as np


def sigmoid(a):
    with np.errstate(over="ignore"):
        return 1.0 / (1.0 + np.exp(-np.asarray(a)))


def sigmoid_backward(grad_z, z):
    assert np.shape(grad_z) == np.shape(z)
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    assert X.shape[1] == W.shape[0], "inner dimensions differ"
    return X @ W + b.reshape(1, -1)


def linear_backward(grad_out, X, W):
    grad_X, grad_W = grad_out @ W.T, X.T @ grad_out
    assert grad_X.shape == X.shape and grad_W.shape == W.shape
    return grad_X, grad_W, np.ones(len(X)) @ grad_out


def _softmax_parts(scores):
    """Shifted scores, their exponentials and the row normalisers."""
    shifted = scores - scores.max(axis=1)[:, None]
    exps = np.exp(shifted)
    return shifted, exps, exps.sum(axis=1)


def softmax(scores):
    _, exps, norm = _softmax_parts(scores)
    return exps / norm[:, None]


def softmax_cross_entropy(scores, y):
    shifted, exps, norm = _softmax_parts(scores)
    n = len(norm)
    true_class = (np.arange(n), np.asarray(y))
    grad = exps / (n * norm[:, None])
    grad[true_class] -= 1 / n
    return float((np.log(norm) - shifted[true_class]).mean()), grad


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    for suffix, shape in (("1", (n_in, n_hidden)), ("2", (n_hidden, n_out))):
        fan_in, fan_out = shape
        r = np.sqrt(6 / (fan_in + fan_out))
        params["W" + suffix] = rng.uniform(-r, r, shape)
        params["b" + suffix] = np.zeros(fan_out, dtype=np.float64)
    return params


def forward(params, X):
    Z = sigmoid(linear(X, params["W1"], params["b1"]))
    S = linear(Z, params["W2"], params["b2"])
    return S, Z


def predict(params, X):
    S, _ = forward(params, X)
    return np.argmax(S, axis=1).astype(int)


def backward(params, X, y):
    grads = dict.fromkeys(params)
    S, Z = forward(params, X)
    loss, gS = softmax_cross_entropy(S, y)
    gZ, grads["W2"], grads["b2"] = linear_backward(gS, Z, params["W2"])
    gA = sigmoid_backward(gZ, Z)
    grads["W1"], grads["b1"] = linear_backward(gA, X, params["W1"])[1:]
    for key, value in params.items():
        assert grads[key].shape == value.shape, key
    return loss, grads


def sgd_step(params, grads, lr):
    if params.keys() != grads.keys():
        raise KeyError("params and grads do not match")
    return {key: params[key] - lr * grad for key, grad in grads.items()}


def _run_epoch(params, X, y, lr, batch_size):
    for lo in range(0, len(y), batch_size):
        window = slice(lo, lo + batch_size)
        _, grads = backward(params, X[window], y[window])
        params = sgd_step(params, grads, lr)
    return params


def train(params, X, y, orders, lr, batch_size):
    if batch_size < 1:
        raise ValueError("batch_size must be positive")
    losses = []
    for order in np.asarray(orders):
        params = _run_epoch(params, X[order], y[order], lr, batch_size)
        S, _ = forward(params, X)
        losses.append(softmax_cross_entropy(S, y)[0])
    return params, np.asarray(losses)


def fit_digits(X, y, rng):
    # Standardise for training, then fold the scaling into the first layer.
    mu = X.mean(axis=0)
    sd = X.std(axis=0) + 0.15
    orders = rng.permuted(np.tile(np.arange(len(y)), (50, 1)), axis=1)
    params = init_params(X.shape[1], 80, int(y.max()) + 1, rng)
    params, losses = train(params, (X - mu) / sd, y, orders, 0.6, 20)
    assert np.isfinite(losses).all(), "diverged"
    params["W1"] = params["W1"] / sd[:, None]
    params["b1"] = params["b1"] - mu @ params["W1"]
    return params
