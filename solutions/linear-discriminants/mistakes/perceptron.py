"""Known mistakes in the question `perceptron`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import train_perceptron

from autograder import mistake


def perceptron_with(w, Phi, t, orders, step):
    """`step(a, t)` is the multiple of an example that is added to the weights."""
    updates = []
    for order in orders:
        updates.append(0)
        for n in order:
            multiple = step(Phi[n] @ w, t[n])
            w = w + multiple * Phi[n]
            updates[-1] += int(multiple != 0)
        if not updates[-1]:
            break
    return w, updates


@mistake("train_perceptron", "Zero weights never move. A margin of exactly zero has to count as wrong.")
def zero_margin_counted_right(w, Phi, t, orders):
    return perceptron_with(w, Phi, t, orders, lambda a, t: t * (t * a < 0))


@mistake("train_perceptron", "You treat a score of zero as class +1. On the boundary, either class counts as wrong.")
def boundary_is_positive(w, Phi, t, orders):
    return perceptron_with(w, Phi, t, orders, lambda a, t: t * ((a >= 0) != (t > 0)))


@mistake("train_perceptron", "You treat a score of zero as class -1. On the boundary, either class counts as wrong.")
def boundary_is_negative(w, Phi, t, orders):
    return perceptron_with(w, Phi, t, orders, lambda a, t: t * ((a > 0) != (t > 0)))


@mistake("train_perceptron", "Most of your steps are doubled: target minus output is 2 in size. Use the target alone.")
def step_is_the_residual(w, Phi, t, orders):
    return perceptron_with(w, Phi, t, orders, lambda a, t: t - np.sign(a))


@mistake("train_perceptron", "Your updates make a wrong example's margin worse. Check the sign of the step.")
def perceptron_steps_away(w, Phi, t, orders):
    return perceptron_with(w, Phi, t, orders, lambda a, t: -t * (t * a <= 0))


@mistake("train_perceptron", "You carry on after an epoch with no updates. Stop there: nothing can change any more.")
def never_stops(w, Phi, t, orders):
    w, updates = train_perceptron(w, Phi, t, orders)
    return w, updates + [0] * (len(orders) - len(updates))


@mistake("train_perceptron", "The last epoch's count of 0 is missing. Record it before you stop.")
def final_zero_missing(w, Phi, t, orders):
    w, updates = train_perceptron(w, Phi, t, orders)
    return w, [count for count in updates if count]


@mistake("train_perceptron", "Your counts add up from epoch to epoch. Each epoch starts its own from zero.")
def updates_never_reset(w, Phi, t, orders):
    w, updates = train_perceptron(w, Phi, t, orders)
    return w, np.cumsum([*updates, *[0] * (len(orders) - len(updates))])
