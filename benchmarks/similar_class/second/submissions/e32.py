import numpy as np


def init_params(n_in, n_hidden, n_out, rng):
    """Random weights, zero biases."""
    theta = {'b1': np.zeros(n_hidden), 'b2': np.zeros(n_out)}
    for key, shape in (('W1', (n_in, n_hidden)), ('W2', (n_hidden, n_out))):
        r = np.sqrt(6 / (shape[0] + shape[1]))
        theta[key] = rng.uniform(-r, r, size=shape)
    return theta


def sigmoid(a):
    """Overflow-free logistic."""
    e = np.exp(-np.abs(a))
    top = np.where(a > 0, 1, e)
    return top / (e + 1)


def sigmoid_backward(grad_z, z):
    dz = z * (1 - z)
    return grad_z * dz


def softmax(scores):
    e = np.exp(scores - scores.max(axis=1)[:, None])
    return e / e.sum(axis=1)[:, None]


def softmax_cross_entropy(scores, y):
    """Mean loss and its gradient."""
    n = scores.shape[0]
    rows = np.arange(n)
    onehot = np.zeros(scores.shape)
    onehot[rows, y] = 1
    s = scores - scores.max(axis=1)[:, None]
    each = np.log(np.exp(s).sum(axis=1)) - s[rows, y]
    grad = (softmax(scores) - onehot) / n
    return each.sum() / n, grad


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def forward(params, X):
    h = sigmoid(X @ params['W1'] + params['b1'])
    return h @ params['W2'] + params['b2'], h


def backward(params, X, y):
    """Chain rule, top to bottom."""
    s, h = forward(params, X)
    value, delta = softmax_cross_entropy(s, y)
    g = {}
    g['b2'] = delta.sum(axis=0)
    g['W2'] = h.T @ delta
    delta = sigmoid_backward(delta @ params['W2'].T, h)
    g['b1'] = delta.sum(axis=0)
    g['W1'] = X.T @ delta
    return value, g


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1).astype(int)


def sgd_step(params, grads, lr):
    for key in params:
        params[key] = params[key] - lr * grads[key]
    return params


def train(params, X, y, orders, lr, batch_size):
    """Minibatch SGD."""
    n = len(y)
    history = []
    for e in range(len(orders)):
        total = 0
        for i in np.arange(0, n, batch_size):
            batch = orders[e][i:i + batch_size]
            value, g = backward(params, X[batch, :], y[batch])
            params = sgd_step(params, g, lr)
            total = total + len(batch) * value
        history.append(total / n)
    return params, np.asarray(history)


def fit_digits(X, y, rng):
    """Z-score the inputs for training and undo it afterwards."""
    theta = init_params(X.shape[1], 56, 10, rng)
    shuffles = np.argsort(rng.random((40, len(y))), axis=1)
    sd = 0.2 + np.std(X, axis=0)
    mu = np.mean(X, axis=0)
    theta, _ = train(theta, (X - mu) / sd, y, shuffles, lr=0.5, batch_size=25)
    theta['W1'] = theta['W1'] / sd[:, None]
    theta['b1'] = theta['b1'] - mu @ theta['W1']
    return theta
