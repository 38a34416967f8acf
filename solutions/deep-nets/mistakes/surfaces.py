"""Known mistakes in the question `surfaces`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import Sigmoid, binary_cross_entropy, loss_surfaces, quadratic_loss

from autograder import mistake


@mistake(
    "loss_surfaces",
    "Your grids are transposed. Rows go with the first weight, and np.meshgrid's default is the other way round.",
)
def surfaces_transposed(X, y, w1_values, w2_values):
    return [surface.T for surface in loss_surfaces(X, y, w1_values, w2_values)]


@mistake(
    "loss_surfaces",
    "Your quadratic loss compares the labels with the scores. It should compare them with the probabilities.",
)
def quadratic_surface_of_scores(X, y, w1_values, w2_values):
    quadratic = [[np.mean((X @ [w1, w2] - y) ** 2) / 2 for w2 in w2_values] for w1 in w1_values]
    return quadratic, loss_surfaces(X, y, w1_values, w2_values)[1]


@mistake(
    "loss_surfaces",
    "In your quadratic loss a column meets flat labels, so every probability is compared with every label.",
)
def quadratic_surface_broadcasts(X, y, w1_values, w2_values):
    quadratic = [[quadratic_loss(Sigmoid().forward(X @ [[w1], [w2]]), y)[0] for w2 in w2_values] for w1 in w1_values]
    return quadratic, loss_surfaces(X, y, w1_values, w2_values)[1]


@mistake(
    "loss_surfaces",
    "Your cross-entropy applies the sigmoid twice. binary_cross_entropy takes scores, not probabilities.",
)
def cross_entropy_surface_of_probabilities(X, y, w1_values, w2_values):
    cross_entropy = [
        [binary_cross_entropy(Sigmoid().forward(X @ [[w1], [w2]]), y)[0] for w2 in w2_values] for w1 in w1_values
    ]
    return loss_surfaces(X, y, w1_values, w2_values)[0], cross_entropy
