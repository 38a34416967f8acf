import numpy as np

def sigmoid(a):
    return 1 / (1 + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z

def linear(X, W, b):
    return np.matmul(X, W) + b

def linear_backward(grad_out, X, W):
    b_grad = grad_out.sum(axis=0)
    x_grad = np.matmul(grad_out, W.T)
    w_grad = np.matmul(X.T, grad_out)
    return x_grad, w_grad, b_grad

def softmax(scores):
    return np.exp(scores - log_norm(scores))

def log_norm(v):
    # log of the softmax denominator
    top = np.max(v, axis=1, keepdims=True)
    return np.log(np.sum(np.exp(v - top), axis=1, keepdims=True)) + top

def softmax_cross_entropy(scores, y):
    n = len(scores)
    s_grad = softmax(scores)
    s_grad[np.arange(n), y] -= 1
    s_grad = s_grad / n
    each = log_norm(scores) - np.take_along_axis(scores, y[:, None], axis=1)
    return each.mean().item(), s_grad

def draw(rng, *dims):
    r = np.sqrt(6 / sum(dims))
    return rng.uniform(-r, r, dims)

def init_params(n_in, n_hidden, n_out, rng):
    return {
        'W1': draw(rng, n_in, n_hidden),
        'W2': draw(rng, n_hidden, n_out),
        'b1': np.zeros(n_hidden),
        'b2': np.zeros(n_out),
    }

def forward(params, X):
    mid = sigmoid(linear(X, params['W1'], params['b1']))
    return linear(mid, params['W2'], params['b2']), mid

def predict(params, X):
    out, _ = forward(params, X)
    return np.argmax(out, axis=1)

def backward(params, X, y):
    out, mid = forward(params, X)
    err, out_grad = softmax_cross_entropy(out, y)
    mid_grad, w2_grad, b2_grad = linear_backward(out_grad, mid, params['W2'])
    _, w1_grad, b1_grad = linear_backward(sigmoid_backward(mid_grad, mid), X, params['W1'])
    return err, {'W1': w1_grad, 'b1': b1_grad, 'W2': w2_grad, 'b2': b2_grad}

def sgd_step(params, grads, lr):
    for name, arr in params.items():
        arr -= grads[name] * lr
    return params

def train(params, X, y, orders, lr, batch_size):
    errs = np.empty(len(orders))
    for e, row in enumerate(orders):
        for first in range(0, len(X), batch_size):
            take = row[first:first + batch_size]
            _, g = backward(params, X[take], y[take])
            sgd_step(params, g, lr)
        errs[e], _ = softmax_cross_entropy(forward(params, X)[0], y)
    return params, errs

class Optimizer:
    """Adaptive moments."""
    def __init__(self, net, rate=0.01, decays=(0.9, 0.999), tiny=1e-8):
        self.count = 0
        self.rate = rate
        self.decays = decays
        self.tiny = tiny
        self.second = {name: np.zeros_like(arr) for name, arr in net.items()}
        self.first = {name: np.zeros_like(arr) for name, arr in net.items()}

    def update(self, net, slopes):
        d1, d2 = self.decays
        self.count += 1
        for name, s in slopes.items():
            self.second[name] = d2 * self.second[name] + (1 - d2) * s * s
            self.first[name] = d1 * self.first[name] + (1 - d1) * s
            var = self.second[name] / (1 - d2 ** self.count)
            avg = self.first[name] / (1 - d1 ** self.count)
            net[name] -= self.rate * avg / (self.tiny + np.sqrt(var))

def fit_digits(X, y, rng):
    total = 2500
    penalty = 0.0001
    net = init_params(64, 120, 10, rng)
    solver = Optimizer(net)
    for i in range(total):
        take = rng.integers(len(X), size=60)
        noisy = X[take] + rng.normal(0, 0.1, (60, X.shape[1]))
        _, g = backward(net, noisy, y[take])
        for name in ['W1', 'W2']:
            g[name] = g[name] + penalty * net[name]
        solver.rate = 0.005 * (np.cos(np.pi * i / total) + 1)
        solver.update(net, g)
    return net
