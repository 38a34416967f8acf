import numpy as np

# Part 1

def sigmoid(a):
    return 1.0 / (1.0 + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1.0 - z))

# Part 2

def linear(X, W, b):
    return X.dot(W) + b

def linear_backward(grad_out, X, W):
    db = grad_out.sum(axis=0)
    dw = X.transpose().dot(grad_out)
    dx = grad_out.dot(W.transpose())
    return dx, dw, db

# Part 3

def softmax(scores):
    e = np.exp(_shift(scores))
    return e / np.expand_dims(e.sum(axis=1), 1)

def softmax_cross_entropy(scores, y):
    n = len(y)
    acc = 0.0
    ds = softmax(scores)
    s = _shift(scores)
    log_z = np.log(np.exp(s).sum(axis=1))
    for i, c in enumerate(y):
        ds[i, c] -= 1.0
        acc += log_z[i] - s[i, c]
    return acc / n, ds / n

# Part 4

def init_params(n_in, n_hidden, n_out, rng):
    w1, b1 = _layer(rng, n_in, n_hidden)
    w2, b2 = _layer(rng, n_hidden, n_out)
    return _pack(w1, b1, w2, b2)

def forward(params, X):
    z = sigmoid(linear(X, params['W1'], params['b1']))
    s = linear(z, params['W2'], params['b2'])
    return s, z

def predict(params, X):
    s, _ = forward(params, X)
    return s.argmax(axis=1)

# Part 5

def backward(params, X, y):
    s, z = forward(params, X)
    loss, ds = softmax_cross_entropy(s, y)
    dz, w2, b2 = linear_backward(ds, z, params['W2'])
    _, w1, b1 = linear_backward(sigmoid_backward(dz, z), X, params['W1'])
    return loss, _pack(w1, b1, w2, b2)

# Part 6

def sgd_step(params, grads, lr):
    new = {}
    for k in params:
        new[k] = params[k] - lr * grads[k]
    return new

def train(params, X, y, orders, lr, batch_size):
    if batch_size <= 0:
        raise ValueError('bad batch size')
    out = []
    p = params
    for e in range(len(orders)):
        feed = _Feeder(batch_size, orders[e])
        while feed.more():
            idx = feed.take()
            _, g = backward(p, X[idx], y[idx])
            p = sgd_step(p, g, lr)
        s, _ = forward(p, X)
        out.append(softmax_cross_entropy(s, y)[0])
    return p, out

# Part 7

def fit_digits(X, y, rng):
    n, d = X.shape
    p = init_params(d, 50, 10, rng)
    perms = []
    while len(perms) < 42:
        perms.append(rng.permutation(n))
    p, _ = train(p, X, y, np.array(perms), 0.65, 20)
    return p

# Utilities

def _pack(w1, b1, w2, b2):
    return {'W1': w1, 'b1': b1, 'W2': w2, 'b2': b2}

def _layer(rng, a, b):
    r = (6.0 / (a + b)) ** 0.5
    return rng.uniform(low=-r, high=r, size=(a, b)), np.zeros(b, dtype=np.float64)

def _shift(m):
    return m - np.expand_dims(m.max(axis=1), 1)

class _Feeder:
    def __init__(self, size, idx):
        self.at = 0
        self.size = size
        self.idx = idx

    def take(self):
        old = self.at
        self.at = old + self.size
        return self.idx[old:self.at]

    def more(self):
        return len(self.idx) > self.at
