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
    # BEGIN SOLUTION
    v = beta * state.get("v", 0) + grad
    return w - lr * v, {"v": v}
    # END SOLUTION


def rmsprop_step(w, grad, state, lr, rho=0.9, eps=1e-8):
    """Divide each entry's step by the root of its recent mean squared gradient, plus eps. Return w, state."""
    # BEGIN SOLUTION
    s = rho * state.get("s", 0) + (1 - rho) * grad**2
    return w - lr * grad / (np.sqrt(s) + eps), {"s": s}
    # END SOLUTION


def adam_step(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    """Take a step of Adam, with both means corrected for having started at zero. Return w, state."""
    # BEGIN SOLUTION
    t = state.get("t", 0) + 1
    m = beta1 * state.get("m", 0) + (1 - beta1) * grad
    s = beta2 * state.get("s", 0) + (1 - beta2) * grad**2
    m_hat = m / (1 - beta1**t)
    s_hat = s / (1 - beta2**t)
    return w - lr * m_hat / (np.sqrt(s_hat) + eps), {"t": t, "m": m, "s": s}
    # END SOLUTION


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
    # BEGIN SOLUTION
    path, state = [w], {}
    for _ in range(steps):
        w, state = step(w, gradient(w), state, lr)
        path.append(w)
    return np.array(path)
    # END SOLUTION


def settling_time(path, radius):
    """Find when a path arrives at the origin for good.

    Args:
        path: (T, D) finite points.
        radius: a point has arrived if its Euclidean distance from the origin is less than this.

    Returns:
        The first row number from which every row has arrived, or T if the last row has not.
    """
    # BEGIN SOLUTION
    outside = np.flatnonzero(np.linalg.norm(path, axis=1) >= radius)
    return int(outside[-1]) + 1 if len(outside) else 0
    # END SOLUTION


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
