"""Model-written. It has dropout and no batch normalisation, and stops early."""

import numpy as np

from .convolution import Conv, MaxPool
from .fitting import fit, split
from .layers import Flatten, Network, ReLU, random_linear
from .modes import Dropout
from .optimizers import Optimizer, rmsprop_step


def fit_shifted(X, y, rng):
    filters = Conv(rng.normal(0, 0.2, (40, 1, 6, 6)), np.zeros(40))
    net = Network([filters, MaxPool(7), ReLU(), Flatten(), Dropout(0.1, rng), random_linear(40, 10, rng)])
    parts = split(X, y, 100, rng)
    orders = [rng.permutation(len(X) - 100) for _ in range(16)]
    fit(net, Optimizer(rmsprop_step, 0.015), *parts, orders, 25, 0, 5)
    return net
