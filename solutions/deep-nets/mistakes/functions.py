"""Known mistakes in the question `functions`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import Network, fit_curve, permute_hidden

from autograder import mistake


@mistake("permute_hidden", "You renumber the units the opposite way. The new unit m is the old unit order[m].")
def inverse_permutation(net, order):
    return permute_hidden(net, np.argsort(order))


@mistake("permute_hidden", "The hidden biases stay where they were. Each belongs to a unit, and moves with it.")
def biases_not_permuted(net, order):
    twin = permute_hidden(net, order)
    twin.layers[0].b = net.layers[0].b
    return twin


@mistake("permute_hidden", "The second layer still expects the old order. The weights out of a unit move with it too.")
def outgoing_weights_not_permuted(net, order):
    return Network([permute_hidden(net, order).layers[0], *net.layers[1:]])


@mistake(
    "permute_hidden",
    "You change the layers of the network that you were given. A new list of the same layers is not a copy of them.",
)
def permutes_in_place(net, order):
    for old, new in zip(net.layers[::2], permute_hidden(net, order).layers[::2]):
        old.W, old.b = new.W, new.b
    return Network(net.layers)


@mistake(
    "fit_curve",
    "Each unit adds its segment's whole slope, but the earlier units are still rising. It should add only the change.",
)
def slopes_for_bends(knots, values):
    net = fit_curve(knots, values)
    net.layers[2].W = np.cumsum(net.layers[2].W, axis=0)
    return net


@mistake(
    "fit_curve",
    "Your curve has the right shape, but starts from zero. What gives the output when every hidden unit is off?",
)
def curve_starts_at_zero(knots, values):
    return fit_curve(knots, values - values[0])


@mistake("fit_curve", "Your units switch on at minus the knots. Check the sign of the hidden biases.")
def hinge_sign_flipped(knots, values):
    net = fit_curve(knots, values)
    net.layers[0].b = knots[:-1]
    return net


@mistake("fit_curve", "Your slopes take all the gaps to be as wide as the first. The knots need not be evenly spaced.")
def assumes_even_knots(knots, values):
    slopes = np.diff(values) / (knots[1] - knots[0])
    return fit_curve(knots, values[0] + np.cumsum([0, *slopes * np.diff(knots)]))
