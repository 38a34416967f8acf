"""A model-written solution to the autodiff assignment, made from the handout alone."""

from collections import Counter

import numpy as np


class Tensor:
    """An array that remembers how it was made."""

    __array_ufunc__ = None

    def __init__(self, data, parents=(), rule=None):
        self.data = np.array(data, dtype=float)
        self.parents = tuple(parents)
        self.rule = rule
        self.grad = None

    @property
    def shape(self):
        return self.data.shape

    def __repr__(self):
        return f"Tensor({self.data})"

    def __neg__(self):
        def rule(grad):
            return (-grad,)

        return Tensor(-self.data, (self,), rule)

    def exp(self):
        z = np.exp(self.data)
        return Tensor(z, (self,), lambda g: (g * z,))

    def log(self):
        return Tensor(np.log(self.data), (self,), lambda g: (g / self.data,))

    def __pow__(self, p):
        return Tensor(self.data**p, (self,), lambda g: (g * p * self.data ** (p - 1),))

    def sigmoid(self):
        z = 1 / (1 + np.exp(-self.data))
        return Tensor(z, (self,), lambda g: (g * z * (1 - z),))

    def __add__(self, other):
        a, b = self, as_tensor(other)
        return _binary(a.data + b.data, a, b, lambda g: (g, g))

    def __sub__(self, other):
        a, b = self, as_tensor(other)
        return _binary(a.data - b.data, a, b, lambda g: (g, -g))

    def __mul__(self, other):
        a, b = self, as_tensor(other)
        return _binary(a.data * b.data, a, b, lambda g: (g * b.data, g * a.data))

    def __truediv__(self, other):
        a, b = self, as_tensor(other)
        return _binary(a.data / b.data, a, b, lambda g: (g / b.data, -g * a.data / b.data**2))

    def __radd__(self, other):
        return self + other

    def __rsub__(self, other):
        return as_tensor(other) - self

    def __rmul__(self, other):
        return self * other

    def __rtruediv__(self, other):
        return as_tensor(other) / self

    def __matmul__(self, other):
        a, b = self, as_tensor(other)
        return Tensor(a.data @ b.data, (a, b), lambda g: (g @ b.data.T, a.data.T @ g))

    def __rmatmul__(self, other):
        return as_tensor(other) @ self

    def sum(self, axis=None, keepdims=False):
        def rule(g):
            if axis is not None and not keepdims:
                g = np.expand_dims(g, axis)
            return (g * np.ones(self.shape),)

        return Tensor(self.data.sum(axis=axis, keepdims=keepdims), (self,), rule)

    def mean(self, axis=None, keepdims=False):
        count = self.data.size if axis is None else self.shape[axis]
        return self.sum(axis, keepdims) / count

    def backward(self, grad=None):
        order = topological_order(self)
        for node in order:
            node.grad = np.zeros(node.shape)
        self.grad = np.ones(self.shape) if grad is None else np.array(grad, dtype=float)
        for node in reversed(order):
            if node.rule is not None:
                for parent, share in zip(node.parents, node.rule(node.grad)):
                    parent.grad = parent.grad + share


def as_tensor(value):
    return value if isinstance(value, Tensor) else Tensor(value)


def _binary(value, a, b, local):
    def rule(g):
        ga, gb = local(g)
        return unbroadcast(ga, a.shape), unbroadcast(gb, b.shape)

    return Tensor(value, (a, b), rule)


def unbroadcast(grad, shape):
    while np.ndim(grad) > len(shape):
        grad = grad.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


def topological_order(root, parents_of=lambda tensor: tensor.parents):
    uses = Counter()
    todo = [root]
    while todo:
        for parent in parents_of(todo.pop()):
            uses[parent] += 1
            if uses[parent] == 1:
                todo.append(parent)
    order, ready = [], [root]
    while ready:
        node = ready.pop()
        order.append(node)
        for parent in parents_of(node):
            uses[parent] -= 1
            if uses[parent] == 0:
                ready.append(parent)
    return order[::-1]


def value_and_grad(loss, params, *args):
    leaves = {k: Tensor(v) for k, v in params.items()}
    out = loss(leaves, *args)
    out.backward()
    grads = {k: np.zeros(t.shape) if t.grad is None else t.grad for k, t in leaves.items()}
    return float(out.data), grads


def cross_entropy(scores, y):
    onehot = np.eye(scores.shape[1])[y]
    shifted = scores - scores.data.max(axis=1, keepdims=True)
    return (shifted.exp().sum(axis=1).log() - (shifted * onehot).sum(axis=1)).mean()


def network_scores(params, X):
    hidden = (X @ params["W1"] + params["b1"]).sigmoid()
    return hidden @ params["W2"] + params["b2"]


def network_loss(params, X, y):
    return cross_entropy(network_scores(params, X), y)


def descend(loss, params, batches, lr):
    losses = []
    for batch in batches:
        value, grads = value_and_grad(loss, params, *batch)
        losses.append(value)
        params = {k: params[k] - lr * grads[k] for k in params}
    return params, losses


def predict(params, X):
    return network_scores({k: Tensor(v) for k, v in params.items()}, X).data.argmax(axis=1)


def fit_digits(X, y, rng):
    M = 32
    params = {
        "W1": rng.normal(0, 0.1, (64, M)),
        "b1": np.zeros(M),
        "W2": rng.normal(0, 0.1, (M, 10)),
        "b2": np.zeros(10),
    }
    picks = [rng.choice(len(X), 64, replace=False) for _ in range(500)]
    return descend(network_loss, params, [(X[i], y[i]) for i in picks], 1.0)[0]
