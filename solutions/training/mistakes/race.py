"""Known mistakes in the question `race`, model-written from general knowledge of such courses."""

import numpy as np
from training.optimizers import descend

from autograder import mistake


@mistake(
    "optimizers.descend",
    "Every step starts from an empty state, so momentum never builds. Pass on the state that each step returns.",
)
def state_not_passed_on(step, gradient, w, lr, steps):
    return descend(lambda w, grad, state, lr: step(w, grad, {}, lr), gradient, w, lr, steps)


@mistake(
    "optimizers.settling_time",
    "You return the first arrival, but this path leaves again. Look for the last row that has not arrived.",
)
def first_arrival(path, radius):
    return next((row for row, point in enumerate(path) if np.linalg.norm(point) < radius), len(path))
