import numpy as np


def sigmoid(a):
    # Overflow gives 1/inf = 0, which is the answer we want.
    return 1.0 / (np.exp(-a) + 1.0)


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    gX, gW = grad_out @ W.T, X.T @ grad_out
    return gX, gW, grad_out.sum(axis=0)


def softmax(scores):
    stable = scores - scores.max(axis=1, keepdims=True)
    return np.exp(stable) / np.exp(stable).sum(axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    n = scores.shape[0]
    stable = scores - scores.max(axis=1, keepdims=True)
    logp = stable - np.log(np.exp(stable).sum(axis=1, keepdims=True))
    mask = np.zeros(scores.shape, dtype=bool)
    mask[np.arange(n), y] = True
    return -logp.sum(where=mask) / n, (np.exp(logp) - mask) / n


def new_weights(rng, *shape):
    r = np.sqrt(6.0 / (shape[0] + shape[1]))
    return r - 2 * r * rng.random(shape)


def init_params(n_in, n_hidden, n_out, rng):
    p = {}
    p["W1"], p["b1"] = new_weights(rng, n_in, n_hidden), np.zeros(n_hidden)
    p["W2"], p["b2"] = new_weights(rng, n_hidden, n_out), np.zeros(n_out)
    return p


def forward(params, X):
    z = sigmoid(linear(X, params["W1"], params["b1"]))
    s = linear(z, params["W2"], params["b2"])
    return s, z


def predict(params, X):
    s, _ = forward(params, X)
    return np.argmax(s, axis=1)


def backward(params, X, y):
    s, z = forward(params, X)
    loss, gs = softmax_cross_entropy(s, y)
    gz, gW2, gb2 = linear_backward(gs, z, params["W2"])
    ga = sigmoid_backward(gz, z)
    _, gW1, gb1 = linear_backward(ga, X, params["W1"])
    return loss, {"W1": gW1, "b1": gb1, "W2": gW2, "b2": gb2}


def grad_check(params, X, y, key, h=1e-6):
    """Largest gap between backward and central differences."""
    _, want = backward(params, X, y)
    worst = 0.0
    for at in np.ndindex(params[key].shape):
        sides = []
        for sign in (+1, -1):
            nudged = params[key].copy()
            nudged[at] += sign * h
            sides.append(backward({**params, key: nudged}, X, y)[0])
        worst = max(worst, abs((sides[0] - sides[1]) / (2 * h) - want[key][at]))
    return worst


def sgd_step(params, grads, lr):
    for k in grads:
        params[k] -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        i = 0
        while len(ids := order[i : i + batch_size]) > 0:
            _, grads = backward(params, X[ids], y[ids])
            params = sgd_step(params, grads, lr)
            i += len(ids)
        s, _ = forward(params, X)
        loss, _ = softmax_cross_entropy(s, y)
        losses.append(loss)
    return params, losses


def fit_digits(X, y, rng):
    hidden, epochs, batch = 72, 100, 32
    # Drop the ragged tail of every shuffle so all steps are full size.
    usable = len(X) - len(X) % batch
    orders = [rng.permutation(len(X))[:usable] for _ in range(epochs)]
    p = init_params(X.shape[1], hidden, 10, rng)
    p, _ = train(p, X, y, orders[:80], 0.8, batch)
    p, _ = train(p, X, y, orders[80:], 0.1, batch)
    return p
