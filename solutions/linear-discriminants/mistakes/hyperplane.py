"""Known mistakes in the question `hyperplane`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import discriminant, signed_distance

from autograder import mistake


@mistake("discriminant", "Your scores leave out the bias, so the hyperplane always passes through the origin.")
def bias_omitted(X, w, w0):
    return X @ w


@mistake("discriminant", "The bias has the wrong sign. Here it is added to the weighted sum; it is not a threshold.")
def bias_subtracted(X, w, w0):
    return X @ w - w0


@mistake("discriminant", "The bias is counted once for every input. Add it once, after summing over the inputs.")
def bias_inside_the_sum(X, w, w0):
    return np.sum(X * w + w0, axis=1)


@mistake("signed_distance", "The length that you divide by includes the bias. Only w says which way the plane faces.")
def norm_includes_bias(X, w, w0):
    return discriminant(X, w, w0) / np.sqrt(w @ w + w0**2)


@mistake("signed_distance", "You divide by the squared length of w. Is a square root missing?")
def norm_squared(X, w, w0):
    return discriminant(X, w, w0) / (w @ w)


@mistake("signed_distance", "Your distances are never negative. Keep the sign: it says which side a point is on.")
def distance_unsigned(X, w, w0):
    return np.abs(signed_distance(X, w, w0))


@mistake("signed_distance", "Only the weighted sum is divided by the length of w. The bias has to be divided too.")
def bias_not_scaled(X, w, w0):
    return X @ w / np.linalg.norm(w) + w0


@mistake("project", "Your points move away from the hyperplane, to twice their distance. Check the step's sign.")
def projects_away(X, w, w0):
    return X + np.outer(discriminant(X, w, w0), w) / (w @ w)


@mistake(
    "project",
    "Each step is too long or short by the length of w. That length divides twice: once to turn the score into a "
    "distance, and once to turn w into a direction.",
)
def direction_not_normalised(X, w, w0):
    return X - np.outer(signed_distance(X, w, w0), w)
