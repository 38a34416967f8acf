"""Neural net homework, organised like torch.nn."""
import numpy as np


class Dense:
    def __init__(self, store, tag):
        self.w_key, self.b_key = "W" + tag, "b" + tag
        self.store = store

    def __call__(self, x):
        self.saved = x
        return linear(x, self.store[self.w_key], self.store[self.b_key])

    def back(self, g, sink):
        g, sink[self.w_key], sink[self.b_key] = linear_backward(g, self.saved, self.store[self.w_key])
        return g


class Squash:
    def __call__(self, x):
        self.saved = sigmoid(x)
        return self.saved

    def back(self, g, sink):
        return sigmoid_backward(g, self.saved)


class Net:
    def __init__(self, params):
        self.modules = [Dense(params, "1"), Squash(), Dense(params, "2")]

    def __call__(self, x):
        for module in self.modules:
            x = module(x)
        return x

    def gradients(self, g):
        sink = {}
        for module in reversed(self.modules):
            g = module.back(g, sink)
        return sink


class Loader:
    def __init__(self, X, y, order, size):
        self.X, self.y, self.size = X[order], y[order], size

    def __iter__(self):
        for k in range(0, len(self.y), self.size):
            yield self.X[k:k + self.size], self.y[k:k + self.size]


def sigmoid(a):
    return np.reciprocal(1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    grad_input = grad_out @ W.T
    grad_weight = X.T @ grad_out
    return grad_input, grad_weight, grad_out.sum(0)


def logsumexp(x, dim):
    peak = x.max(dim, keepdims=True)
    return peak + np.log(np.exp(x - peak).sum(dim, keepdims=True))


def softmax(scores):
    return np.exp(scores - logsumexp(scores, 1))


def softmax_cross_entropy(scores, y):
    target = np.eye(scores.shape[-1])[y]
    nll = ((logsumexp(scores, 1) - scores) * target).sum(1)
    return nll.mean().item(), (softmax(scores) - target) / len(nll)


def xavier_uniform_(tensor, rng):
    fan_in, fan_out = tensor.shape
    a = np.sqrt(6 / (fan_in + fan_out))
    tensor[...] = rng.uniform(-a, a, tensor.shape)


def init_params(n_in, n_hidden, n_out, rng):
    state = {"W1": np.zeros((n_in, n_hidden)), "b1": np.zeros(n_hidden),
             "W2": np.zeros((n_hidden, n_out)), "b2": np.zeros(n_out)}
    for tensor in state.values():
        if tensor.ndim > 1:
            xavier_uniform_(tensor, rng)
    return state


def forward(params, X):
    model = Net(params)
    logits = model(X)
    return logits, model.modules[1].saved


def predict(params, X):
    return Net(params)(X).argmax(1)


def backward(params, X, y):
    model = Net(params)
    loss, g = softmax_cross_entropy(model(X), y)
    return loss, model.gradients(g)


def sgd_step(params, grads, lr):
    for name, p in params.items():
        p -= lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    log = []
    for order in orders:
        for inputs, targets in Loader(X, y, order, batch_size):
            loss, grads = backward(params, inputs, targets)
            sgd_step(params, grads, lr)
        log.append(softmax_cross_entropy(Net(params)(X), y)[0])
    return params, log


def fit_digits(X, y, rng, max_epochs=60, base_lr=1.2):
    params = init_params(64, 128, 10, rng)
    for epoch in range(max_epochs):
        lr = base_lr * (1 + np.cos(np.pi * epoch / max_epochs)) / 2
        train(params, X, y, rng.permutation(len(X))[None], lr, 16)
    return params
