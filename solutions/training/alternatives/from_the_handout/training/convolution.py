"""Model-written, from the handout alone."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .layers import Layer


def patches(X, A, B):
    return sliding_window_view(X, (A, B), axis=(2, 3))


def convolve(X, W, b):
    return np.einsum("ncpqij,fcij->nfpq", patches(X, *W.shape[2:]), W, optimize=True) + b[:, None, None]


def filter_gradients(grad_out, X):
    A, B = X.shape[2] - grad_out.shape[2] + 1, X.shape[3] - grad_out.shape[3] + 1
    return np.einsum("nfpq,ncpqij->fcij", grad_out, patches(X, A, B), optimize=True), grad_out.sum(axis=(0, 2, 3))


def image_gradient(grad_out, W):
    A, B = W.shape[2:]
    G = np.pad(grad_out, ((0, 0), (0, 0), (A - 1, A - 1), (B - 1, B - 1)))
    return np.einsum("nfhvij,fcij->nchv", patches(G, A, B), W[:, :, ::-1, ::-1], optimize=True)


def max_pool(X, size):
    N, C, H, V = X.shape
    return X.reshape(N, C, H // size, size, V // size, size).max(axis=(3, 5))


def max_pool_backward(grad_out, X, size):
    N, C, H, V = X.shape
    tiles = X.reshape(N, C, H // size, size, V // size, size)
    top = tiles == tiles.max(axis=(3, 5), keepdims=True)
    share = top / top.sum(axis=(3, 5), keepdims=True)
    return (share * grad_out[:, :, :, None, :, None]).reshape(X.shape)


class Conv(Layer):
    def __init__(self, W, b):
        super().__init__(W=W, b=b)

    def forward(self, X, training):
        self.inputs = np.asarray(X)
        return np.asarray(convolve(self.inputs, self.params["W"], self.params["b"]))

    def backward(self, grad_out):
        self.grads["W"], self.grads["b"] = filter_gradients(grad_out, self.inputs)
        # This is the slowest part, so it is left out where nothing comes before.
        return None if self.is_first else np.asarray(image_gradient(grad_out, self.params["W"]))


class MaxPool(Layer):
    def __init__(self, size):
        super().__init__()
        self.size = size

    def forward(self, X, training):
        self.inputs = np.asarray(X)
        return np.asarray(max_pool(self.inputs, self.size))

    def backward(self, grad_out):
        return np.asarray(max_pool_backward(grad_out, self.inputs, self.size))


def random_conv(C, F, size, rng):
    return Conv(rng.standard_normal((F, C, size, size)) * (2 / (C * size * size)) ** 0.5, np.zeros(F))
