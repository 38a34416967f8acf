"""Known mistakes in the question `features`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import ink_profiles

from autograder import mistake


@mistake(
    "ink_profiles",
    "Your columns come before your rows. Averaging along an axis removes that axis: check which is which.",
)
def columns_before_rows(X):
    return np.roll(ink_profiles(X), 8, axis=1)
