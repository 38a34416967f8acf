"""Known mistakes in the question `training`, model-written from general knowledge of such courses."""

from copy import deepcopy

import numpy as np
from deep_nets import classify, train

from autograder import mistake


@mistake("train", "The short last batch is dropped. Every example is visited once in each epoch.")
def drops_last_batch(net, loss_function, X, targets, orders, lr, batch_size):
    return train(net, loss_function, X, targets, orders[:, : len(X) // batch_size * batch_size], lr, batch_size)


@mistake("train", "You visit the examples in file order. Each epoch's batches come from its row of orders.")
def ignores_orders(net, loss_function, X, targets, orders, lr, batch_size):
    return train(net, loss_function, X, targets, np.sort(orders), lr, batch_size)


@mistake(
    "train",
    "The network that train was given never changes. Train that one, not a copy, and have it take a step after each "
    "backward.",
)
def trains_a_copy(net, loss_function, X, targets, orders, lr, batch_size):
    return train(deepcopy(net), loss_function, X, targets, orders, lr, batch_size)


@mistake("train", "train returns the network too. Here it changes the network in place, and returns the losses alone.")
def returns_network_and_losses(net, *arguments):
    return net, train(net, *arguments)


@mistake("train", "Your losses are measured before each epoch. Measure after its last step.")
def loss_before_epoch(net, loss_function, X, targets, orders, lr, batch_size):
    first = loss_function(net.forward(X), targets)[0]
    return [first, *train(net, loss_function, X, targets, orders, lr, batch_size)[:-1]]


@mistake("train", "You average the batches' losses while the weights move. Measure once on all of X, after the epoch.")
def averages_batch_losses(net, loss_function, X, targets, orders, lr, batch_size):
    seen = []

    def watched(outputs, batch_targets):
        loss, grad = loss_function(outputs, batch_targets)
        seen.append(loss)
        return loss, grad

    train(net, watched, X, targets, orders, lr, batch_size)
    return np.reshape(seen, (len(orders), -1))[:, :-1].mean(axis=1)


@mistake(
    "classify",
    "With one output, every label is 0. The highest of a single score is always that score: test its sign instead.",
)
def argmax_of_one_output(net, X):
    return net.forward(X).argmax(axis=1)


@mistake(
    "classify",
    "Your threshold is too high. One half is the threshold for a probability, and the network's output is a score.",
)
def thresholds_score_at_half(net, X):
    scores = net.forward(X)
    return (scores[:, 0] > 0.5).astype(int) if scores.shape[1] == 1 else classify(net, X)


@mistake(
    "classify",
    "With one output, your labels are a column. They should be flat, as they are with several outputs.",
)
def labels_in_a_column(net, X):
    scores = net.forward(X)
    return (scores > 0).astype(int) if scores.shape[1] == 1 else classify(net, X)
