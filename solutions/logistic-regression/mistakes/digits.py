"""Known mistakes in the question `digits`, model-written from general knowledge of such courses."""

import numpy as np

from autograder import mistake


@mistake("predict_classes", "Your scores leave out the biases, which are row 0 of W.")
def biases_left_out(W, X):
    return np.argmax(X @ W[1:], axis=1)
