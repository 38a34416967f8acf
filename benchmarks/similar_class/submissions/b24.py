import numpy as np

PHASES = ((24, 1.1), (16, 0.5), (6, 0.1))
WIDTH = 48
BATCH = 25


# ===== forward direction =====

def linear(X, W, b):
    return np.add(np.dot(X, W), b)

def sigmoid(a):
    return np.reciprocal(np.exp(-np.clip(a, -600, 600)) + 1.0)

def softmax(scores):
    p = np.exp(_stabilise(scores))
    p = p / p.sum(axis=1, keepdims=True)
    return p

def forward(params, X):
    pre = linear(X, params['W1'], params['b1'])
    post = sigmoid(pre)
    out = linear(post, params['W2'], params['b2'])
    return out, post

def predict(params, X):
    out, post = forward(params, X)
    return out.argmax(axis=1).astype(int)

def _stabilise(m):
    top = m.max(axis=1, keepdims=True)
    return m - top


# ===== gradients =====

def softmax_cross_entropy(scores, y):
    n = len(scores)
    where = y.reshape(n, 1)
    truth = np.zeros_like(scores)
    np.put_along_axis(truth, where, 1, axis=1)
    grad = (softmax(scores) - truth) / n
    safe = _stabilise(scores)
    logsum = np.log(np.exp(safe).sum(axis=1, keepdims=True))
    picked = np.take_along_axis(safe, where, axis=1)
    return float(np.mean(logsum - picked)), grad

def sigmoid_backward(grad_z, z):
    return (1 - z) * z * grad_z

def linear_backward(grad_out, X, W):
    gx = np.dot(grad_out, W.T)
    gw = np.dot(X.T, grad_out)
    gb = grad_out.sum(axis=0)
    return gx, gw, gb

def backward(params, X, y):
    answer = {}
    out, post = forward(params, X)
    loss, upstream = softmax_cross_entropy(out, y)
    for layer, seen in [('2', post), ('1', X)]:   # last layer first
        upstream, gw, gb = linear_backward(upstream, seen, params[f'W{layer}'])
        if layer != '1':
            upstream = sigmoid_backward(upstream, post)
        answer.update({f'b{layer}': gb, f'W{layer}': gw})
    return loss, answer


# ===== learning =====

def fit_digits(X, y, rng):
    n, d = X.shape
    model = init_params(d, WIDTH, 10, rng)
    for epochs, rate in PHASES:
        perms = np.stack([rng.permutation(n) for e in range(epochs)])
        model = train(model, X, y, perms, rate, BATCH)[0]
    return model

def train(params, X, y, orders, lr, batch_size):
    curve = []
    for perm in orders:
        pending = []
        for position, example in enumerate(perm, 1):
            pending.append(example)
            if position == len(perm) or len(pending) == batch_size:
                loss, g = backward(params, X[pending], y[pending])
                params = sgd_step(params, g, lr)
                pending = []
        curve.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, curve

def sgd_step(params, grads, lr):
    for key, g in grads.items():
        change = -lr * g
        params[key] = change + params[key]
    return params

def init_params(n_in, n_hidden, n_out, rng):
    layers = {'1': (n_in, n_hidden), '2': (n_hidden, n_out)}
    model = {}
    for layer, (rows, cols) in layers.items():
        model[f'b{layer}'] = np.zeros(cols)
        r = np.sqrt(6 / (rows + cols))
        model[f'W{layer}'] = rng.uniform(-r, r, (rows, cols))
    return model
