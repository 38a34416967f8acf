"""Layers for images. Write these five functions with no loop or comprehension, in them or in their helpers.

Shapes: N images of C channels, H rows and V columns; F filters of A rows and B columns. A filter fits in P = H - A + 1
by Q = V - B + 1 places.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .layers import Layer


def patches(X, A, B):
    """Every A by B patch of (N, C, H, V) images, as a read-only view, (N, C, P, Q, A, B).

    Entry [n, c, p, q, i, j] is X[n, c, p + i, q + j].
    """
    return sliding_window_view(X, (A, B), axis=(2, 3))


def convolve(X, W, b):
    """Slide each filter over each image, one pixel at a time, with no padding and no flip.

    Args:
        X: (N, C, H, V) images.
        W: (F, C, A, B) filters.
        b: (F,) biases.

    Returns:
        out: (N, F, P, Q).
    """
    raise NotImplementedError  # Replace this line with your code.


def filter_gradients(grad_out, X):
    """Carry a gradient back through out = convolve(X, W, b), to W and b. Their shapes follow from the two given.

    Args:
        grad_out: (N, F, P, Q).
        X: (N, C, H, V).

    Returns:
        grad_W: (F, C, A, B).
        grad_b: (F,).
    """
    raise NotImplementedError  # Replace this line with your code.


def image_gradient(grad_out, W):
    """Carry a gradient back through out = convolve(X, W, b), to X.

    Args:
        grad_out: (N, F, P, Q).
        W: (F, C, A, B).

    Returns:
        grad_X: (N, C, H, V).
    """
    raise NotImplementedError  # Replace this line with your code.


def max_pool(X, size):
    """Cut each channel into tiles of size by size pixels, which do not overlap, and keep the largest value of each.

    Args:
        X: (N, C, H, V), where size divides both H and V.
        size: 1 or more.

    Returns:
        out: (N, C, H / size, V / size).
    """
    raise NotImplementedError  # Replace this line with your code.


def max_pool_backward(grad_out, X, size):
    """Carry a gradient back through out = max_pool(X, size).

    Where pixels tie for a tile's maximum, give its gradient to one of them, or share it among them.

    Args:
        grad_out: (N, C, H / size, V / size).
        X, size: as for max_pool.

    Returns:
        grad_X: (N, C, H, V).
    """
    raise NotImplementedError  # Replace this line with your code.


class Conv(Layer):
    """Your convolution as a layer."""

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
    """Your max pooling as a layer."""

    def __init__(self, size):
        super().__init__()
        self.size = size

    def forward(self, X, training):
        self.inputs = np.asarray(X)
        return np.asarray(max_pool(self.inputs, self.size))

    def backward(self, grad_out):
        return np.asarray(max_pool_backward(grad_out, self.inputs, self.size))


def random_conv(C, F, size, rng):
    """A Conv layer of F square filters on C channels, with He's starting weights."""
    return Conv(rng.standard_normal((F, C, size, size)) * (2 / (C * size * size)) ** 0.5, np.zeros(F))
