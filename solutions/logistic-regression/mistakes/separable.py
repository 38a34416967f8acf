"""Known mistakes in the question `separable`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import gradient, hessian, penalised_irls

from autograder import mistake


def walk(w, steps, step):
    """The path that subtracts `step(w)` each time."""
    path = [w]
    for _ in range(steps):
        path.append(path[-1] - step(path[-1]))
    return np.array(path)


def newton_with_charges(w, Phi, t, steps, on_gradient, on_hessian):
    """Newton's method, with the penalty's strength for each weight given once for each derivative."""

    def jump(v):
        return np.linalg.solve(hessian(v, Phi) + np.diag(on_hessian), gradient(v, Phi, t) + on_gradient * v)

    return walk(w, steps, jump)


def charges(w, alpha):
    return alpha * (np.arange(len(w)) > 0)


@mistake("penalised_irls", "You penalise the bias too. Leave it out, in both the gradient and the Hessian.")
def bias_penalised(w, Phi, t, steps, alpha):
    return newton_with_charges(w, Phi, t, steps, alpha, np.full(len(w), alpha))


@mistake("penalised_irls", "Your gradient leaves the bias unpenalised, but your Hessian does not.")
def bias_penalised_in_hessian(w, Phi, t, steps, alpha):
    return newton_with_charges(w, Phi, t, steps, charges(w, alpha), np.full(len(w), alpha))


@mistake("penalised_irls", "The penalty is in your gradient, but not your Hessian. It has a second derivative too.")
def penalty_missing_from_hessian(w, Phi, t, steps, alpha):
    return newton_with_charges(w, Phi, t, steps, charges(w, alpha), charges(w, 0))


@mistake("penalised_irls", "The penalty is in your Hessian, but not your gradient, so nothing pulls the weights back.")
def penalty_missing_from_gradient(w, Phi, t, steps, alpha):
    return newton_with_charges(w, Phi, t, steps, 0, charges(w, alpha))


@mistake("penalised_irls", "Your penalty is half as strong as it should be. Differentiating a square cancels the half.")
def penalty_halved(w, Phi, t, steps, alpha):
    return penalised_irls(w, Phi, t, steps, alpha / 2)


@mistake("steepness", "Your lengths include the bias. It moves the boundary, but does not make the sigmoid steeper.")
def steepness_includes_bias(Phi, t, steps, alpha):
    return np.linalg.norm(penalised_irls(np.zeros(Phi.shape[1]), Phi, t, steps, alpha), axis=1)
