"""Known mistakes in the question `irls`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import gradient, hessian, irls, sigmoid, sigmoid_slope, steps_needed

from autograder import mistake

SUM_NOT_MEAN = "is averaged over the examples. In this assignment it is their sum."


NO_START = "Your path leaves out the starting weights. They are row 0, so there is one more row than there are"


def walk(w, steps, step):
    """The path that subtracts `step(w)` each time."""
    path = [w]
    for _ in range(steps):
        path.append(path[-1] - step(path[-1]))
    return np.array(path)


@mistake("hessian", "You weight each example by its probability. The weight is the sigmoid's slope there.")
def hessian_weighted_by_probability(w, Phi):
    return (Phi.T * sigmoid(Phi @ w)) @ Phi


@mistake("hessian", "Your examples all count equally, as in least squares. Weight each by the sigmoid's slope there.")
def hessian_unweighted(w, Phi):
    return Phi.T @ Phi


@mistake("hessian", f"Your Hessian {SUM_NOT_MEAN}")
def hessian_averaged(w, Phi):
    return hessian(w, Phi) / len(Phi)


@mistake("hessian", "You apply the sigmoid twice. sigmoid_slope takes scores, not probabilities.")
def hessian_squashes_twice(w, Phi):
    return (Phi.T * sigmoid_slope(sigmoid(Phi @ w))) @ Phi


@mistake("irls", "You keep the first Hessian for every step. It depends on w, so find it again each time.")
def hessian_never_recomputed(w, Phi, t, steps):
    return walk(w, steps, lambda v: np.linalg.solve(hessian(w, Phi), gradient(v, Phi, t)))


@mistake("irls", "You divide by the Hessian's diagonal, entry by entry. Solve a linear system with the whole matrix.")
def divides_by_diagonal(w, Phi, t, steps):
    return walk(w, steps, lambda v: gradient(v, Phi, t) / np.diag(hessian(v, Phi)))


@mistake("irls", "You multiply the gradient by the Hessian. The jump is what the Hessian turns into the gradient.")
def hessian_not_inverted(w, Phi, t, steps):
    return walk(w, steps, lambda v: hessian(v, Phi) @ gradient(v, Phi, t))


@mistake("irls", "Your jumps are N times too short. The gradient and the Hessian must both be sums.")
def newton_averages_gradient(w, Phi, t, steps):
    return walk(w, steps, lambda v: np.linalg.solve(hessian(v, Phi), gradient(v, Phi, t) / len(t)))


@mistake("irls", f"{NO_START} steps.")
def irls_omits_start(w, Phi, t, steps):
    return irls(w, Phi, t, steps)[1:]


@mistake("steps_needed", "Your count is one too high. Row 0 is the start, which takes no steps to reach.")
def steps_counted_from_one(path, Phi, t, tolerance):
    k = steps_needed(path, Phi, t, tolerance)
    return None if k is None else k + 1


@mistake("steps_needed", "You give a number for a path that never gets close enough. That answer is None.")
def never_arriving_gives_length(path, Phi, t, tolerance):
    k = steps_needed(path, Phi, t, tolerance)
    return len(path) if k is None else k
