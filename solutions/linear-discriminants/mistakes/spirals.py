"""Known mistakes in the question `spirals`, model-written from general knowledge of such courses."""

import numpy as np

from autograder import mistake


@mistake("fit_spirals", "You have a centre for every training point. Choose at most 30.")
def every_point_a_centre(X, y, rng):
    # The check rejects the centres before it looks at W, so the slow fit is left out.
    return X, 0.4, np.zeros((1 + len(X), 3))
