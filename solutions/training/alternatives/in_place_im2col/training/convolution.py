"""Model-written. It gathers patches by index into a matrix, scatters them back, and gives a tie to the first pixel."""

import numpy as np

from . import layers


def _places(P, Q, A, B):
    p, q, i, j = np.ix_(range(P), range(Q), range(A), range(B))
    return p + i, q + j


def _columns(X, A, B):
    N, _, H, V = X.shape
    rows, columns = _places(H - A + 1, V - B + 1, A, B)
    return np.moveaxis(X[:, :, rows, columns], 1, 3).reshape(N, H - A + 1, V - B + 1, -1)


def convolve(X, W, b):
    return np.moveaxis(_columns(X, *W.shape[2:]) @ W.reshape(len(W), -1).T + b, 3, 1)


def filter_gradients(grad_out, X):
    A, B = X.shape[2] - grad_out.shape[2] + 1, X.shape[3] - grad_out.shape[3] + 1
    flat = np.tensordot(grad_out, _columns(X, A, B), ([0, 2, 3], [0, 1, 2]))
    return [flat.reshape(len(flat), -1, A, B), np.einsum("nfpq->f", grad_out)]


def image_gradient(grad_out, W):
    (N, _, P, Q), (_, C, A, B) = grad_out.shape, W.shape
    grad_X = np.zeros((N, C, P + A - 1, Q + B - 1))
    np.add.at(grad_X, (..., *_places(P, Q, A, B)), np.moveaxis(np.tensordot(grad_out, W, (1, 0)), 3, 1))
    return grad_X


def _tiles(X, size):
    N, C, H, V = X.shape
    return X.reshape(N, C, H // size, size, V // size, size).swapaxes(3, 4).reshape(N, C, H // size, V // size, -1)


def max_pool(X, size):
    return _tiles(X, size).max(-1)


def max_pool_backward(grad_out, X, size):
    chosen = np.eye(size * size)[_tiles(X, size).argmax(-1)] * grad_out[..., None]
    return chosen.reshape(*grad_out.shape, size, size).swapaxes(3, 4).reshape(X.shape)


class Conv(layers.Layer):
    def __init__(self, W, b):
        super().__init__(W=W, b=b)

    def forward(self, X, training):
        self.X = X
        return convolve(X, **self.params)

    def backward(self, grad_out):
        self.grads = dict(zip("Wb", filter_gradients(grad_out, self.X)))
        return None if self.is_first else image_gradient(grad_out, self.params["W"])


class MaxPool(layers.Layer):
    def __init__(self, size):
        super().__init__()
        self.size = size

    def forward(self, X, training):
        self.X = X
        return max_pool(X, self.size)

    def backward(self, grad_out):
        return max_pool_backward(grad_out, self.X, self.size)
