"""Model-written, from the handout alone."""

from . import convolution, fitting, layers, modes, optimizers


def fit_shifted(X, y, rng):
    net = layers.Network(
        [
            convolution.random_conv(1, 30, 5, rng),
            convolution.MaxPool(8),
            layers.Flatten(),
            modes.BatchNorm(30),
            layers.random_linear(30, 10, rng),
        ]
    )
    adam = optimizers.Optimizer(optimizers.adam_step, 0.02)
    for epoch in range(15):
        if epoch == 13:
            adam.lr = 0.002
        fitting.train_epoch(net, adam, X, y, rng.permutation(len(X)), 32, 0)
    return net
