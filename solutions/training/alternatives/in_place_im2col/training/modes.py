"""Model-written. It imports by the package's name, and takes batch normalisation's gradient one node at a time."""

import numpy as np
from training.layers import Layer


class Dropout(Layer):
    def __init__(self, p, rng):
        super().__init__()
        self.p, self.rng = p, rng

    def forward(self, X, training):
        self.kept = self.rng.binomial(1, 1 - self.p, X.shape).astype(bool) if training else None
        return self.backward(X)

    def backward(self, grad_out):
        return grad_out if self.kept is None else np.where(self.kept, grad_out / (1 - self.p), 0)


class BatchNorm(Layer):
    def __init__(self, D, rate=0.1, eps=1e-5):
        super().__init__(gamma=np.ones(D), beta=np.zeros(D))
        self.statistics = {"mean": np.zeros(D), "variance": np.ones(D)}
        self.rate, self.eps = rate, eps

    def forward(self, X, training):
        mean, variance = self.statistics["mean"], self.statistics["variance"]
        if training:
            mean += self.rate * (X.mean(0) - mean)
            variance += self.rate * (X.var(0) - variance)
            mean, variance = X.mean(0), X.var(0)
        centred, inverse = X - mean, (variance + self.eps) ** -0.5
        self.cache = centred, inverse, training
        return centred * (inverse * self.params["gamma"]) + self.params["beta"]

    def backward(self, grad_out):
        centred, inverse, training = self.cache
        self.grads["beta"] = grad_out.sum(0)
        self.grads["gamma"] = np.einsum("nd,nd,d->d", grad_out, centred, inverse)
        scaled = grad_out * self.params["gamma"]
        grad_centred = scaled * inverse
        if training:
            grad_variance = (scaled * centred).sum(0) * -0.5 * inverse**3
            grad_centred += grad_variance * 2 * centred / len(centred)
            grad_centred -= grad_centred.mean(0)
        return grad_centred
