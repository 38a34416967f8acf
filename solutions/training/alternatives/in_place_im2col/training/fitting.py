"""Model-written. It splits by a mask, and counts its patience down."""

import math

import numpy as np


def split(X, y, n_validation, rng):
    aside = np.isin(np.arange(len(y)), rng.choice(len(y), n_validation, replace=False))
    return [X[~aside], y[~aside], X[aside], y[aside]]


def weight_decay(params, decay):
    grads = {key: decay * (key.split(".")[1] == "W") * params[key] for key in sorted(params, reverse=True)}
    return float(sum(np.vdot(grads[key], params[key]) for key in params)) / 2, grads


def train_epoch(net, optimizer, X, y, order, batch_size, decay):
    for rows in np.split(order, range(batch_size, len(order), batch_size)):
        grads = net.gradients(X[rows], y[rows])
        for key, extra in weight_decay(net.get_params(), decay)[1].items():
            grads[key] += extra
        net.set_params(optimizer.update(net.get_params(), grads))
    return net


def fit(net, optimizer, X, y, X_validation, y_validation, orders, batch_size, decay, patience):
    history, snapshots, lowest, left = [], [], math.inf, patience
    while left and len(history) < len(orders):
        train_epoch(net, optimizer, X, y, orders[len(history)], batch_size, decay)
        snapshots.append(net.snapshot())
        loss = net.loss(X=X_validation, y=y_validation)
        history.append((net.loss(X, y), loss))
        lowest, left = (loss, patience) if loss < lowest else (lowest, left - 1)
    train_losses, validation_losses = np.transpose(history)
    net.restore(snapshots[validation_losses.argmin()])
    return train_losses, validation_losses
