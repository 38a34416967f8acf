"""Deep networks: a model-written solution, made from the handout alone."""

import numpy as np


def sigmoid(a):
    return np.exp(-np.logaddexp(0, -a))


def shuffles(rng, epochs, n):
    return np.array([rng.permutation(n) for _ in range(epochs)])


class Layer:
    def forward(self, inputs):
        raise NotImplementedError

    def backward(self, grad_outputs):
        raise NotImplementedError

    def step(self, lr):
        """A layer with no parameters has nothing to do."""


class Sigmoid(Layer):
    def forward(self, a):
        self.out = sigmoid(a)
        return self.out

    def backward(self, grad_z):
        return grad_z * self.out * (1 - self.out)


class Tanh(Layer):
    def forward(self, a):
        self.out = np.tanh(a)
        return self.out

    def backward(self, grad_z):
        return grad_z * (1 - self.out**2)


class ReLU(Layer):
    def forward(self, a):
        self.on = a > 0
        return np.maximum(a, 0)

    def backward(self, grad_z):
        return grad_z * self.on


class ELU(Layer):
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def forward(self, a):
        left = np.minimum(a, 0)
        self.slope = np.where(a > 0, 1.0, self.alpha * np.exp(left))
        return np.where(a > 0, a, self.alpha * np.expm1(left))

    def backward(self, grad_z):
        return grad_z * self.slope


class Linear(Layer):
    def __init__(self, W, b):
        self.W = np.array(W, dtype=float)
        self.b = np.array(b, dtype=float)
        self.grad_W = np.zeros(self.W.shape)
        self.grad_b = np.zeros(self.b.shape)

    def forward(self, X):
        self.seen = X
        return X @ self.W + self.b

    def backward(self, grad_out):
        self.grad_W = self.seen.T @ grad_out
        self.grad_b = grad_out.sum(axis=0)
        return grad_out @ self.W.T

    def step(self, lr):
        self.W -= lr * self.grad_W
        self.b -= lr * self.grad_b


def init_weights(n_in, n_out, scheme, rng):
    shape = (n_in, n_out)
    if scheme == "zero":
        return np.zeros(shape)
    if scheme == "glorot":
        limit = np.sqrt(6 / (n_in + n_out))
        return rng.uniform(-limit, limit, shape)
    if scheme == "he":
        return rng.normal(0, np.sqrt(2 / n_in), shape)
    raise ValueError(scheme)


def quadratic_loss(outputs, targets):
    err = outputs - targets
    return (err**2).sum() / (2 * len(err)), err / len(err)


def binary_cross_entropy(scores, y):
    t = y[:, None]
    return np.mean(np.logaddexp(0, scores) - t * scores), (sigmoid(scores) - t) / len(y)


def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    shifted = scores - scores.max(axis=1, keepdims=True)
    logp = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    hot = np.eye(k)[y]
    return -logp[np.arange(n), y].mean(), (np.exp(logp) - hot) / n


def loss_surfaces(X, y, w1_values, w2_values):
    quad = np.zeros((len(w1_values), len(w2_values)))
    ce = np.zeros_like(quad)
    for i, w1 in enumerate(w1_values):
        for j, w2 in enumerate(w2_values):
            s = X @ np.array([[w1], [w2]])
            quad[i, j] = quadratic_loss(sigmoid(s), y[:, None])[0]
            ce[i, j] = binary_cross_entropy(s, y)[0]
    return quad, ce


class Network(Layer):
    def __init__(self, layers):
        self.layers = list(layers)

    def forward(self, X):
        for layer in self.layers:
            X = layer.forward(X)
        return X

    def backward(self, grad_out):
        for layer in reversed(self.layers):
            grad_out = layer.backward(grad_out)
        return grad_out

    def step(self, lr):
        for layer in self.layers:
            layer.step(lr)


def build_network(sizes, activation, scheme, rng):
    layers = []
    for d, m in zip(sizes, sizes[1:]):
        if layers:
            layers.append(activation())
        layers.append(Linear(init_weights(d, m, scheme, rng), np.zeros(m)))
    return Network(layers)


def train(net, loss_function, X, targets, orders, lr, batch_size):
    history = []
    for order in orders:
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            _, grad = loss_function(net.forward(X[rows]), targets[rows])
            net.backward(grad)
            net.step(lr)
        history.append(loss_function(net.forward(X), targets)[0])
    return np.array(history)


def classify(net, X):
    scores = net.forward(X)
    if scores.shape[1] == 1:
        return (scores[:, 0] > 0).astype(int)
    return scores.argmax(axis=1)


def hidden_lines(net):
    first = net.layers[0]
    length = np.linalg.norm(first.W, axis=0)
    return (first.W / length).T, -first.b / length


def nearest_neighbours(X_train, y_train, X, k):
    dist = ((X[:, None] - X_train[None]) ** 2).sum(axis=2)
    near = np.argsort(dist, axis=1)[:, :k]
    return (y_train[near].mean(axis=1) > 0.5).astype(int)


def fit_plane(X, y, width, rng):
    sizes = [2, width, 1] if width else [2, 1]
    best, lowest = None, np.inf
    for _ in range(5):
        net = build_network(sizes, Tanh, "glorot", rng)
        train(net, binary_cross_entropy, X, y, shuffles(rng, 100, len(X)), 1.0, 30)
        loss = train(net, binary_cross_entropy, X, y, shuffles(rng, 10, len(X)), 0.1, 30)[-1]
        if loss < lowest:
            best, lowest = net, loss
    return best


def permute_hidden(net, order):
    first, act, last = net.layers
    return Network([Linear(first.W[:, order], first.b[order]), act, Linear(last.W[order], last.b)])


def fit_curve(knots, values):
    slopes = np.diff(values) / np.diff(knots)
    c = np.diff(slopes, prepend=0)
    return Network([Linear(np.ones((1, len(c))), -knots[:-1]), ReLU(), Linear(c[:, None], [values[0]])])


def gradient_norms(net, X, y):
    net.backward(softmax_cross_entropy(net.forward(X), y)[1])
    return [np.linalg.norm(layer.grad_W) for layer in net.layers if isinstance(layer, Linear)]


def compare_activations(weights, X, y, orders, lr, batch_size):
    curves = {}
    for name, kind in {"sigmoid": Sigmoid, "tanh": Tanh, "relu": ReLU, "elu": ELU}.items():
        stack = []
        for W in weights:
            stack += [Linear(W, np.zeros(W.shape[1])), kind()]
        curves[name] = train(Network(stack[:-1]), softmax_cross_entropy, X, y, orders, lr, batch_size)
    return curves


def ink_profiles(X):
    images = X.reshape(-1, 8, 8)
    return np.hstack([images.mean(axis=2), images.mean(axis=1)])


def fit_digits(X, y, width, rng):
    net = build_network([64, width, 10], ReLU, "he", rng)
    train(net, softmax_cross_entropy, X, y, shuffles(rng, 40, len(X)), 0.2, 25)
    return net


ONE_BEST_NETWORK = False
SILENT_UNIT_STAYS = True
STRAIGHT_BOUNDARIES = "ABD"
ZERO_START = "D"
WIDE_ENOUGH = "AE"
