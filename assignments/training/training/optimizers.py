"""Steps that remember earlier gradients.

Every step takes the same first four arguments, and returns the same pair.

Args:
    w: one parameter, an array of any shape.
    grad: its gradient.
    state: what the last step on this parameter returned, or an empty dict at the first. Keep in it what you like.
    lr: the learning rate.

Returns:
    w: the new value, as a new array.
    state: a dict for the next step. Update the one given or make a new one, as you prefer.
"""

import numpy as np


def sgd_step(w, grad, state, lr):
    """Plain gradient descent, which has nothing to remember."""
    return w - lr * grad, state


def momentum_step(w, grad, state, lr, beta=0.9):
    """Step against the velocity: this gradient plus beta times the last velocity. Return w, state."""
    raise NotImplementedError  # Replace this line with your code.


def rmsprop_step(w, grad, state, lr, rho=0.9, eps=1e-8):
    """Divide each entry's step by the root of its recent mean squared gradient, plus eps. Return w, state."""
    raise NotImplementedError  # Replace this line with your code.


def adam_step(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    """Take a step of Adam, with both means corrected for having started at zero. Return w, state."""
    raise NotImplementedError  # Replace this line with your code.


def descend(step, gradient, w, lr, steps):
    """Run one optimizer, from an empty state, and record where it goes.

    Args:
        step: a function like sgd_step. Call it with its first four arguments, by position.
        gradient: a function from w to the gradient there.
        w: (D,) the starting point.
        lr: the learning rate.
        steps: how many steps to take.

    Returns:
        path: (steps + 1, D). Row 0 is the starting point, and row t is the point after t steps.
    """
    raise NotImplementedError  # Replace this line with your code.


def settling_time(path, radius):
    """Find when a path arrives at the origin for good.

    Args:
        path: (T, D) finite points.
        radius: a point has arrived if its Euclidean distance from the origin is less than this.

    Returns:
        The first row number from which every row has arrived, or T if the last row has not.
    """
    raise NotImplementedError  # Replace this line with your code.


class Optimizer:
    """Applies a step, such as adam_step, to every parameter of a network, and keeps a state for each."""

    def __init__(self, step, lr):
        self.step, self.lr = step, lr
        self.states = {}

    def update(self, params, grads):
        """From two dicts with the same keys, return a dict of the new parameters."""
        updated = {}
        for name, w in params.items():
            updated[name], self.states[name] = self.step(w, np.asarray(grads[name]), self.states.get(name, {}), self.lr)
        return updated
