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
    # BEGIN SOLUTION
    order = rng.permutation(len(X))
    kept, aside = order[n_validation:], order[:n_validation]
    return X[kept], y[kept], X[aside], y[aside]
    # END SOLUTION


def weight_decay(params, decay):
    """Compute the penalty on large weights, and its gradient.

    Args:
        params: a dict of arrays, as from Network.get_params. Only those whose names end in ".W" are weights.
        decay: the penalty's strength, lambda.

    Returns:
        penalty: a number, decay / 2 times the sum of the squares of all the weights.
        grads: a dict with all the keys and shapes of params. Parameters that are not weights get zeros.
    """
    # BEGIN SOLUTION
    weights = {name: value if name.endswith(".W") else np.zeros_like(value) for name, value in params.items()}
    penalty = decay / 2 * sum(np.sum(value**2) for value in weights.values())
    return penalty, {name: decay * value for name, value in weights.items()}
    # END SOLUTION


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
    # BEGIN SOLUTION
    for first in range(0, len(order), batch_size):
        rows = order[first : first + batch_size]
        params, from_data = net.get_params(), net.gradients(X[rows], y[rows])
        _, from_penalty = weight_decay(params, decay)
        total = {name: np.add(from_data[name], from_penalty[name]) for name in params}
        net.set_params(optimizer.update(params, total))
    # END SOLUTION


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
    # BEGIN SOLUTION
    train_losses, validation_losses = [], []
    for epoch, order in enumerate(orders):
        train_epoch(net, optimizer, X, y, order, batch_size, decay)
        train_losses.append(net.loss(X, y))
        validation_losses.append(net.loss(X_validation, y_validation))
        best_epoch = np.argmin(validation_losses)
        if best_epoch == epoch:
            best = net.snapshot()
        elif epoch - best_epoch >= patience:
            break
    net.restore(best)
    return train_losses, validation_losses
    # END SOLUTION
