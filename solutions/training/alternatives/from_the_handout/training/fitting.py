"""Model-written, from the handout alone."""

import numpy as np


def split(X, y, n_validation, rng):
    order = rng.permutation(len(X))
    val, train = order[:n_validation], order[n_validation:]
    return X[train], y[train], X[val], y[val]


def weight_decay(params, decay):
    penalty = decay / 2 * sum(np.sum(w**2) for k, w in params.items() if k.endswith(".W"))
    return penalty, {k: decay * w if k.endswith(".W") else np.zeros_like(w) for k, w in params.items()}


def train_epoch(net, optimizer, X, y, order, batch_size, decay):
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        grads = net.gradients(X[rows], y[rows])
        params = net.get_params()
        _, extra = weight_decay(params, decay)
        net.set_params(optimizer.update(params, {k: grads[k] + extra[k] for k in params}))


def fit(net, optimizer, X, y, X_validation, y_validation, orders, batch_size, decay, patience):
    train, val, best = [], [], 0
    for epoch, order in enumerate(orders):
        train_epoch(net, optimizer, X, y, order, batch_size, decay)
        train.append(net.loss(X, y))
        val.append(net.loss(X_validation, y_validation))
        if epoch == 0 or val[-1] < val[best]:
            best, saved = epoch, net.snapshot()
        if epoch - best >= patience:
            break
    net.restore(saved)
    return train, val
