"""Everything together, on digits that may lie anywhere on their page."""

from . import convolution, fitting, layers, modes, optimizers


def fit_shifted(X, y, rng):
    """Train a network of at most 2,000 parameters that labels 90% of unseen shifted digits, in under 10 seconds.

    Args:
        X: (N, 1, 12, 12) pixels in [0, 1], with N at least 1,000.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        net: a layers.Network with 10 outputs, made only of this package's layers.
    """
    raise NotImplementedError  # Replace this line with your code.
