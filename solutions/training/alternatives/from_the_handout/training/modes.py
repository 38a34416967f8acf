"""Model-written, from the handout alone."""

import numpy as np

from .layers import Layer


class Dropout(Layer):
    def __init__(self, p, rng):
        super().__init__()
        self.p, self.rng = p, rng

    def forward(self, X, training):
        self.scale = (self.rng.random(X.shape) >= self.p) / (1 - self.p) if training else 1.0
        return X * self.scale

    def backward(self, grad_out):
        return grad_out * self.scale


class BatchNorm(Layer):
    def __init__(self, D, rate=0.1, eps=1e-5):
        super().__init__(gamma=np.ones(D), beta=np.zeros(D))
        self.statistics = {"mean": np.zeros(D), "variance": np.ones(D)}
        self.rate, self.eps = rate, eps

    def forward(self, X, training):
        self.training = training
        if training:
            mean, variance = X.mean(axis=0), X.var(axis=0)
            for k, value in (("mean", mean), ("variance", variance)):
                self.statistics[k] = (1 - self.rate) * self.statistics[k] + self.rate * value
        else:
            mean, variance = self.statistics["mean"], self.statistics["variance"]
        self.std = np.sqrt(variance + self.eps)
        self.x_hat = (X - mean) / self.std
        return self.params["gamma"] * self.x_hat + self.params["beta"]

    def backward(self, grad_out):
        g = grad_out
        self.grads["gamma"], self.grads["beta"] = (g * self.x_hat).sum(axis=0), g.sum(axis=0)
        if self.training:
            g = g - g.mean(axis=0) - self.x_hat * (g * self.x_hat).mean(axis=0)
        return self.params["gamma"] / self.std * g
