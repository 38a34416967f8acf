"""Known mistakes in the question `delta`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import batch_descent, rate_limit, sequential_descent, squared_error

from autograder import mistake


@mistake("squared_error", "Your error and gradient are averaged over the examples. Here both are sums.")
def error_averaged(w, Phi, t):
    error, grad = squared_error(w, Phi, t)
    return error / len(t), grad / len(t)


@mistake("squared_error", "Your error is twice too large, though the gradient is right. The error is half the sum.")
def half_omitted(w, Phi, t):
    error, grad = squared_error(w, Phi, t)
    return 2 * error, grad


@mistake("squared_error", "Your gradient is twice too large. The 2 from differentiating cancels the error's half.")
def gradient_doubled(w, Phi, t):
    error, grad = squared_error(w, Phi, t)
    return error, 2 * grad


@mistake("squared_error", "Your gradient points downhill. Check the order of output and target in the residual.")
def gradient_negated(w, Phi, t):
    error, grad = squared_error(w, Phi, t)
    return error, -grad


@mistake("batch_descent", "Your batch steps go uphill. Step against the gradient.")
def batch_ascends(w, Phi, t, epochs, lr):
    return batch_descent(w, Phi, t, epochs, -lr)


@mistake("batch_descent", "Your batch steps are N times too small. Step on the summed gradient, not the mean.")
def batch_step_averaged(w, Phi, t, epochs, lr):
    return batch_descent(w, Phi, t, epochs, lr / len(t))


@mistake("batch_descent", "Your errors lag by one epoch. Measure the error after the step, with the new weights.")
def error_before_the_step(w, Phi, t, epochs, lr):
    trained, errors = batch_descent(w, Phi, t, epochs, lr)
    return trained, [squared_error(w, Phi, t)[0], *errors[:-1]]


@mistake("batch_descent", "Your errors begin with that of the starting weights. Record one after each epoch only.")
def starting_error_recorded(w, Phi, t, epochs, lr):
    trained, errors = batch_descent(w, Phi, t, epochs, lr)
    return trained, [squared_error(w, Phi, t)[0], *errors]


@mistake(
    "sequential_descent",
    "This behaves as batch descent does. Each example's output must come from the weights that the previous one left.",
)
def batch_where_sequential(w, Phi, t, orders, lr):
    return batch_descent(w, Phi, t, len(orders), lr)


@mistake("sequential_descent", "You visit the examples as they are stored. Each row of orders says how to visit them.")
def orders_ignored(w, Phi, t, orders, lr):
    return sequential_descent(w, Phi, t, np.sort(orders), lr)


@mistake("sequential_descent", "Your sequential steps go uphill. Check the sign of the step and of the residual.")
def sequential_ascends(w, Phi, t, orders, lr):
    return sequential_descent(w, Phi, t, orders, -lr)


@mistake(
    "sequential_descent",
    "You add up each example's error while the weights are still changing. Measure all of them after the epoch.",
)
def running_error(w, Phi, t, orders, lr):
    errors = np.zeros(len(orders))
    for (epoch, _), n in np.ndenumerate(orders):
        error, grad = squared_error(w, Phi[[n]], t[[n]])
        errors[epoch] += error
        w = w - lr * grad
    return w, errors


@mistake("rate_limit", "Your limit is half the true one. The distance shrinks until the factor reaches -1, not 0.")
def limit_halved(Phi):
    return rate_limit(Phi) / 2


@mistake("rate_limit", "You use the smallest eigenvalue. The largest is the first to make a factor reach -1.")
def smallest_eigenvalue(Phi):
    return 2 / np.linalg.eigvalsh(np.dot(np.transpose(Phi), Phi))[0]


@mistake("rate_limit", "You use a singular value of Phi. The eigenvalue that sets the limit is its square.")
def singular_value_not_squared(Phi):
    return 2 / np.linalg.norm(Phi, 2)
