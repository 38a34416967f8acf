import numpy as np


def sigmoid(a):
    return 1.0 / (1.0 + np.exp(-a))


def linear(X, W, b):
    return np.dot(X, W) + b


def softmax(scores):
    top = scores.max(axis=1, keepdims=True)
    e = np.exp(scores - top)
    return e / e.sum(axis=1, keepdims=True)


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1.0 - z))


def linear_backward(grad_out, X, W):
    gx = np.dot(grad_out, W.T)
    gw = np.dot(X.T, grad_out)
    gb = grad_out.sum(axis=0)
    return gx, gw, gb


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    lse = np.logaddexp.reduce(scores, axis=1, keepdims=True)
    T = np.eye(K)[y]
    grad = (softmax(scores) - T) / N
    return np.sum((lse - scores) * T) / N, grad


# hands out one minibatch at a time
class BatchIterator:
    def __init__(self, X, y, indices, n):
        self.n = n
        self.remaining = indices
        self.X = X
        self.y = y

    def __next__(self):
        if not len(self.remaining):
            raise StopIteration
        current = self.remaining[:self.n]
        self.remaining = self.remaining[self.n:]
        return self.X[current], self.y[current]

    def __iter__(self):
        return self


class SigmoidUnit:
    def __init__(self):
        self.z = None

    def back(self, g, grads):
        return sigmoid_backward(g, self.z)

    def fwd(self, x):
        self.z = sigmoid(x)
        return self.z


class FullyConnected:
    def __init__(self, params, num):
        self.x = None
        self.bias = f'b{num}'
        self.weight = f'W{num}'
        self.params = params

    def back(self, g, grads):
        W = self.params[self.weight]
        g, grads[self.weight], grads[self.bias] = linear_backward(g, self.x, W)
        return g

    def fwd(self, x):
        self.x = x
        return linear(x, self.params[self.weight], self.params[self.bias])

    def randomize(self, rows, cols, rng):
        self.params[self.bias] = np.zeros(cols)
        r = np.sqrt(6 / (rows + cols))
        self.params[self.weight] = rng.uniform(-r, r, (rows, cols))


# the whole model: fc -> sigmoid -> fc
class MLP:
    def __init__(self, params):
        self.parts = [FullyConnected(params, 1), SigmoidUnit(), FullyConnected(params, 2)]

    def back(self, g):
        grads = {}
        for part in self.parts[::-1]:
            g = part.back(g, grads)
        return grads

    def fwd(self, x):
        for part in self.parts:
            x = part.fwd(x)
        return x


def init_params(n_in, n_hidden, n_out, rng):
    params = dict()
    FullyConnected(params, 1).randomize(n_in, n_hidden, rng)
    FullyConnected(params, 2).randomize(n_hidden, n_out, rng)
    return params


def predict(params, X):
    out = MLP(params).fwd(X)
    return np.argmax(out, axis=1)


def forward(params, X):
    mlp = MLP(params)
    out = mlp.fwd(X)
    hidden = mlp.parts[1].z
    return out, hidden


def backward(params, X, y):
    mlp = MLP(params)
    out = mlp.fwd(X)
    L, g = softmax_cross_entropy(out, y)
    return L, mlp.back(g)


def sgd_step(params, grads, lr):
    stepped = {k: v - lr * grads[k] for k, v in params.items()}
    params.update(stepped)
    return params


def fit_digits(X, y, rng):
    K = int(y.max()) + 1
    model = init_params(X.shape[1], 64, K, rng)
    phases = [(1.0, 35), (0.4, 20), (0.1, 8)]  # lr, how long
    for lr, length in phases:
        orders = np.vstack([rng.permutation(len(y)) for _ in range(length)])
        model = train(model, X, y, orders, lr, 32)[0]
    return model


def train(params, X, y, orders, lr, batch_size):
    hist = []
    for indices in orders:
        for xb, yb in BatchIterator(X, y, indices, batch_size):
            grads = backward(params, xb, yb)[1]
            params = sgd_step(params, grads, lr)
        hist.append(softmax_cross_entropy(MLP(params).fwd(X), y)[0])
    return params, hist
