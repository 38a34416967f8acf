"""Known mistakes in the question `descent`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import gradient, gradient_descent, sgd

from autograder import mistake

NO_START = "Your path leaves out the starting weights. They are row 0, so there is one more row than there are"


SAME_ROWS = (
    "Every row of your path is the final weights. A list holds the array itself, not its values at the time, so an "
    "update in place rewrites the rows that you have already saved."
)


UPHILL = "Your steps go uphill. Check the sign of the update, and which way round you subtract target and probability."


def walk(w, steps, step):
    """The path that subtracts `step(w)` each time."""
    path = [w]
    for _ in range(steps):
        path.append(path[-1] - step(path[-1]))
    return np.array(path)


@mistake("gradient_descent", UPHILL)
def descent_climbs(w, Phi, t, steps, lr):
    return gradient_descent(w, Phi, t, steps, -lr)


@mistake("gradient_descent", f"{NO_START} steps.")
def descent_omits_start(w, Phi, t, steps, lr):
    return gradient_descent(w, Phi, t, steps, lr)[1:]


@mistake("gradient_descent", "You return only the final weights. Return the whole path, beginning with the start.")
def descent_returns_last_row(w, Phi, t, steps, lr):
    return gradient_descent(w, Phi, t, steps, lr)[-1]


@mistake("gradient_descent", SAME_ROWS)
def later_rows_share_an_array(w, Phi, t, steps, lr):
    return [w, *[gradient_descent(w, Phi, t, steps, lr)[-1]] * steps]


@mistake("gradient_descent", SAME_ROWS)
def descent_rows_share_an_array(w, Phi, t, steps, lr):
    return [gradient_descent(w, Phi, t, steps, lr)[-1]] * (steps + 1)


@mistake("gradient_descent", "Your steps are divided by the number of examples. Step on the summed gradient.")
def descent_averages(w, Phi, t, steps, lr):
    return gradient_descent(w, Phi, t, steps, lr / len(t))


@mistake("gradient_descent", "Every step uses the gradient at the start. Find it again at the current weights.")
def descent_gradient_stale(w, Phi, t, steps, lr):
    return walk(w, steps, lambda _: lr * gradient(w, Phi, t))


def sgd_with_sizes(w, Phi, t, orders, size):
    """SGD whose step size is `size(epoch, place in the epoch)`."""
    path = [w]
    for epoch, order in enumerate(orders):
        for place, n in enumerate(order):
            w = w - size(epoch, place) * gradient(w, Phi[[n]], t[[n]])
        path.append(w)
    return np.array(path)


@mistake("sgd", "Your step size returns to lr in each epoch. The count of steps carries on from one to the next.")
def decay_restarts(w, Phi, t, orders, lr, tau):
    return sgd_with_sizes(w, Phi, t, orders, lambda epoch, place: lr / (1 + place / tau))


@mistake("sgd", "Your step size falls only between epochs. The count goes up with every example.")
def decay_counts_epochs(w, Phi, t, orders, lr, tau):
    return sgd_with_sizes(w, Phi, t, orders, lambda epoch, place: lr / (1 + epoch / tau))


@mistake("sgd", "Your count of steps is one ahead. It starts at 0, so that the first step has the size lr.")
def decay_counts_from_one(w, Phi, t, orders, lr, tau):
    return sgd_with_sizes(w, Phi, t, orders, lambda epoch, place: lr / (1 + (epoch * len(t) + place + 1) / tau))


@mistake("sgd", "Your step size never changes. Work it out for each example, from a count that goes up each time.")
def no_decay(w, Phi, t, orders, lr, tau):
    return sgd(w, Phi, t, orders, lr, np.inf)


@mistake("sgd", "Your decay compounds: each size is worked out from the last one. Work it out from the original lr.")
def decay_compounds(w, Phi, t, orders, lr, tau):
    sizes = lr / np.cumprod(1 + np.arange(orders.size) / tau).reshape(orders.shape)
    return sgd_with_sizes(w, Phi, t, orders, lambda epoch, place: sizes[epoch, place])


@mistake("sgd", "You visit the examples from first to last. Each row of orders says which to visit, in turn.")
def orders_ignored(w, Phi, t, orders, lr, tau):
    return sgd(w, Phi, t, np.sort(orders), lr, tau)


@mistake("sgd", "Your path has a row for every example. Save the weights once an epoch, after its last step.")
def row_for_each_example(w, Phi, t, orders, lr, tau):
    return sgd(w, Phi, t, orders.reshape(-1, 1), lr, tau)


@mistake("sgd", "Each example is paired with another's target. The order applies to t just as it does to Phi.")
def targets_left_in_file_order(w, Phi, t, orders, lr, tau):
    N, visits = len(t), np.ravel(orders)
    return sgd(w, Phi[visits], np.tile(t, len(orders)), np.arange(len(visits)).reshape(-1, N), lr, tau)


@mistake("sgd", SAME_ROWS)
def sgd_rows_share_an_array(w, Phi, t, orders, lr, tau):
    return [sgd(w, Phi, t, orders, lr, tau)[-1]] * (len(orders) + 1)
