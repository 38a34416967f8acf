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
        # BEGIN SOLUTION
        self.mask = (self.rng.random(np.shape(X)) >= self.p) / (1 - self.p) if training else 1.0
        return np.multiply(X, self.mask)
        # END SOLUTION

    def backward(self, grad_out):
        """Return grad_X."""
        # BEGIN SOLUTION
        return np.multiply(grad_out, self.mask)
        # END SOLUTION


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
        # BEGIN SOLUTION
        if training:
            used = {"mean": np.mean(X, axis=0), "variance": np.var(X, axis=0)}
            self.statistics = {name: (1 - self.rate) * self.statistics[name] + self.rate * used[name] for name in used}
        else:
            used = self.statistics
        self.was_training = training
        self.spread = np.sqrt(used["variance"] + self.eps)
        self.X_hat = (X - used["mean"]) / self.spread
        return self.params["gamma"] * self.X_hat + self.params["beta"]
        # END SOLUTION

    def backward(self, grad_out):
        """Set grads["gamma"] and grads["beta"], each (D,), and return grad_X, (N, D)."""
        # BEGIN SOLUTION
        self.grads = {"gamma": np.sum(grad_out * self.X_hat, axis=0), "beta": np.sum(grad_out, axis=0)}
        grad_X_hat = grad_out * self.params["gamma"]
        if not self.was_training:
            return grad_X_hat / self.spread
        through_mean = np.mean(grad_X_hat, axis=0)
        through_variance = self.X_hat * np.mean(grad_X_hat * self.X_hat, axis=0)
        return (grad_X_hat - through_mean - through_variance) / self.spread
        # END SOLUTION
