"""Known mistakes in the question `unit`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import activate, squared_error, train_unit

from autograder import mistake


@mistake("activate", "The sigmoid falls where it should rise. Check the sign in the exponent.")
def sigmoid_mirrored(a, kind):
    return activate(-a if kind == "sigmoid" else a, kind)


@mistake("activate", "The sigmoid's slope is worked out from its input. The formula is in terms of its output.")
def slope_from_input(a, kind):
    z, slope = activate(a, kind)
    return z, a * (1 - a) if kind == "sigmoid" else slope


@mistake("activate", "Your sign gives +1 at zero. Here the sign of 0 is 0.")
def sign_of_zero_is_one(a, kind):
    z, slope = activate(a, kind)
    return np.where(a >= 0, 1.0, -1.0) if kind == "sign" else z, slope


@mistake("activate", "Your sign gives 0 for negative inputs. It should give -1.")
def step_for_sign(a, kind):
    z, slope = activate(a, kind)
    return np.maximum(z, 0) if kind == "sign" else z, slope


@mistake("activate", "A constant slope comes back as a single number. Return an array with an entry for each input.")
def slope_is_a_number(a, kind):
    z, slope = activate(a, kind)
    return z, {"identity": 1, "sign": 0}.get(kind, slope)


def train_with_slope(w, Phi, t, orders, lr, kind, slope_at):
    errors = []
    for order in orders:
        for n in order:
            a = Phi[n] @ w
            w = w - lr * (activate(a, kind)[0] - t[n]) * slope_at(a) * Phi[n]
        errors.append(np.sum((activate(Phi @ w, kind)[0] - t) ** 2) / 2)
    return w, errors


@mistake("train_unit", "Your steps leave out the activation's slope, which the chain rule puts in.")
def slope_omitted(w, Phi, t, orders, lr, kind):
    return train_with_slope(w, Phi, t, orders, lr, kind, lambda a: 1)


@mistake("train_unit", "You take the slope at the unit's output, so g is applied twice. Take it at the weighted sum.")
def slope_at_the_output(w, Phi, t, orders, lr, kind):
    return train_with_slope(w, Phi, t, orders, lr, kind, lambda a: activate(activate(a, kind)[0], kind)[1])


@mistake("train_unit", "Your weights are right, but the errors compare t with the weighted sums. Apply g first.")
def error_without_activation(w, Phi, t, orders, lr, kind):
    errors = []
    for order in orders:
        w, _ = train_unit(w, Phi, t, [order], lr, kind)
        errors.append(squared_error(w, Phi, t)[0])
    return w, errors


@mistake("train_unit", "The unit visits the examples as they are stored. Follow each row of orders.")
def unit_ignores_orders(w, Phi, t, orders, lr, kind):
    return train_unit(w, Phi, t, np.sort(orders), lr, kind)
