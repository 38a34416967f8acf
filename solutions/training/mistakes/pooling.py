"""Known mistakes in the question `pooling`, model-written from general knowledge of such courses."""

import numpy as np
from training.convolution import max_pool

from autograder import mistake


@mistake(
    "convolution.max_pool",
    "Your reshape groups pixels that do not form a tile. Split each axis into which tile, and then where in it.",
)
def tiles_scattered(X, size):
    N, C, H, V = X.shape
    return X.reshape(N, C, H // size, V // size, size, size).max(axis=(4, 5))


@mistake(
    "convolution.max_pool_backward",
    "Pixels that tie each get the tile's whole gradient. Divide it among them, or pick one.",
)
def ties_multiply(grad_out, X, size):
    tile = np.ones((size, size))
    return np.kron(grad_out, tile) * (np.kron(max_pool(X, size), tile) == X)
