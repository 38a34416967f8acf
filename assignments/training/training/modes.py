"""Two layers that act in one way in training mode, and in another in evaluation mode.

`backward` gives the gradient of the latest call of `forward`, whichever mode that was in. Keep what it needs on `self`.
"""

import numpy as np

from .layers import Layer


class Dropout(Layer):
    """Silences each entry with probability p, where 0 <= p < 1. All its randomness comes from self.rng."""

    def __init__(self, p, rng):
        super().__init__()
        self.p, self.rng = p, rng

    def forward(self, X, training):
        """In training, zero a fresh random choice of entries, and scale up the rest. In evaluation, change nothing.

        X has any shape, and the result has the same.
        """
        raise NotImplementedError  # Replace this line with your code.

    def backward(self, grad_out):
        """Return grad_X."""
        raise NotImplementedError  # Replace this line with your code.


class BatchNorm(Layer):
    """Standardises each of D columns, then scales it by params["gamma"] and shifts it by params["beta"].

    statistics["mean"] and statistics["variance"], each (D,), are the running estimates. `rate` is the share of each
    that one training batch replaces.
    """

    def __init__(self, D, rate=0.1, eps=1e-5):
        super().__init__(gamma=np.ones(D), beta=np.zeros(D))
        self.statistics = {"mean": np.zeros(D), "variance": np.ones(D)}
        self.rate, self.eps = rate, eps

    def forward(self, X, training):
        """In training, use the batch's own mean and variance, and update the running ones. In evaluation, use those.

        X is (N, D), and so is the result.
        """
        raise NotImplementedError  # Replace this line with your code.

    def backward(self, grad_out):
        """Set grads["gamma"] and grads["beta"], each (D,), and return grad_X, (N, D)."""
        raise NotImplementedError  # Replace this line with your code.
