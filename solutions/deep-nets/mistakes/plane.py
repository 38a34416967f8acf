"""Known mistakes in the question `plane`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import hidden_lines, nearest_neighbours

from autograder import mistake


@mistake("hidden_lines", "Your offsets have the wrong sign. The bias changes sides when you solve for a sum of zero.")
def offsets_negated(net):
    normals, offsets = hidden_lines(net)
    return normals, -offsets


@mistake(
    "hidden_lines",
    "The normals are scaled but the offsets are not, which moves each line. Scale both sides of its equation.",
)
def offsets_not_scaled(net):
    return hidden_lines(net)[0], -net.layers[0].b


@mistake("hidden_lines", "You divide by the norm of the whole matrix. Each unit has a length of its own.")
def one_norm_for_all_units(net):
    first = net.layers[0]
    return first.W.T / np.linalg.norm(first.W), -first.b / np.linalg.norm(first.W)


@mistake("nearest_neighbours", "Only the nearest point has a vote. All k of them do.")
def only_one_neighbour(X_train, y_train, X, k):
    return nearest_neighbours(X_train, y_train, X, 1)


@mistake("nearest_neighbours", "The farthest points are voting. Check which end of the sorted distances you take.")
def farthest_neighbours(X_train, y_train, X, k):
    farthest = np.argsort(np.linalg.norm(X[:, None] - X_train, axis=2))[:, -k:]
    return (y_train[farthest].mean(axis=1) > 0.5).astype(int)


@mistake(
    "nearest_neighbours",
    "Your distance adds up the sizes of the differences. Euclidean distance adds their squares before it takes a root.",
)
def manhattan_distance(X_train, y_train, X, k):
    nearest = np.argsort(np.abs(X[:, None] - X_train).sum(axis=2))[:, :k]
    return (y_train[nearest].mean(axis=1) > 0.5).astype(int)
