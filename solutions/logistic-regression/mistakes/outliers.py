"""Known mistakes in the question `outliers`, model-written from general knowledge of such courses."""

import numpy as np
from logistic_regression import boundary_angle, outlier_turns

from autograder import mistake


@mistake("boundary_angle", "Your angles are in radians. Convert them to degrees.")
def angle_in_radians(w_a, w_b):
    return np.radians(boundary_angle(w_a, w_b))


@mistake("boundary_angle", "Your angle includes the biases. They shift a boundary, but do not turn it.")
def angle_includes_bias(w_a, w_b):
    return boundary_angle(np.r_[0, w_a], np.r_[0, w_b])


@mistake("boundary_angle", "Your angles never pass 90 degrees. Normals that point opposite ways are 180 apart.")
def angle_always_acute(w_a, w_b):
    return min(boundary_angle(w_a, w_b), boundary_angle(w_a, -w_b))


@mistake("boundary_angle", "Rounding has pushed a cosine just past ±1, where it has no angle. Bring it back in range.")
def cosine_not_clipped(w_a, w_b):
    u, v = w_a[1:], w_b[1:]
    return np.degrees(np.arccos(u @ v / (np.linalg.norm(u) * np.linalg.norm(v))))


@mistake("outlier_turns", "Your logistic fits always use a penalty of 1. Pass on the alpha that you are given.")
def alpha_ignored(Phi, t, is_outlier, alpha):
    return outlier_turns(Phi, t, is_outlier, 1.0)


@mistake("outlier_turns", "You take the outliers to be the last rows. They can be anywhere: is_outlier says where.")
def outliers_assumed_last(Phi, t, is_outlier, alpha):
    return outlier_turns(Phi, t, np.sort(is_outlier), alpha)
