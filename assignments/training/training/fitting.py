"""Training that keeps an eye on data that it does not learn from."""

import numpy as np


def split(X, y, n_validation, rng):
    """Set aside some examples, chosen at random. Each example ends up in exactly one part, with its own label.

    Args:
        X: (N, ...) examples.
        y: (N,) labels.
        n_validation: how many to set aside, from 1 to N - 1.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        X_train, y_train, X_validation, y_validation: four arrays. Rows may be in any order.
    """
    raise NotImplementedError  # Replace this line with your code.


def weight_decay(params, decay):
    """Compute the penalty on large weights, and its gradient.

    Args:
        params: a dict of arrays, as from Network.get_params. Only those whose names end in ".W" are weights.
        decay: the penalty's strength, lambda.

    Returns:
        penalty: a number, decay / 2 times the sum of the squares of all the weights.
        grads: a dict with all the keys and shapes of params. Parameters that are not weights get zeros.
    """
    raise NotImplementedError  # Replace this line with your code.


def train_epoch(net, optimizer, X, y, order, batch_size, decay):
    """Update `net` itself once for each batch, by the gradient of the batch's mean loss plus the weight decay.

    Args:
        net: a Network.
        optimizer: an Optimizer.
        X, y: (N, ...) examples and (N,) labels.
        order: (N,) integers, the rows of X in the order to visit them.
        batch_size: examples a step. The last batch may be short.
        decay: as for weight_decay.
    """
    raise NotImplementedError  # Replace this line with your code.


def fit(net, optimizer, X, y, X_validation, y_validation, orders, batch_size, decay, patience):
    """Train `net` itself with early stopping, and leave it as it was after its best epoch.

    The best epoch has the lowest validation loss and, in a tie, is the earliest.

    Args:
        net, optimizer, X, y, batch_size, decay: as for train_epoch.
        X_validation, y_validation: examples to measure on, and never to train on.
        orders: (epochs, N) integers, an order for each epoch. There is at least one.
        patience: stop as soon as this many epochs, 1 or more, have been run since the best so far.

    Returns:
        train_losses, validation_losses: net.loss on each set, with no penalty, after each epoch that was run.
    """
    raise NotImplementedError  # Replace this line with your code.
