"""Known mistakes in the question `outliers`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import add_constant, fit_least_squares, outlier_effect, two_class_boundary

from autograder import mistake


@mistake("two_class_boundary", "Your discriminant is positive for class 0. Subtract the scores the other way round.")
def classes_swapped(X, y):
    return two_class_boundary(X, 1 - y)


@mistake("two_class_boundary", "This is class 1's score alone, which is 0.5 on the boundary. Subtract class 0's.")
def one_score_only(X, y):
    weights = fit_least_squares(add_constant(X), y)
    return weights[1:], weights[0]


@mistake("two_class_boundary", "You take the last weight as the bias. The constant is the first column of Phi.")
def bias_taken_from_the_end(X, y):
    w, w0 = two_class_boundary(X, y)
    return np.append(w0, w[:-1]), w[-1]


@mistake("outlier_effect", "Your angle is in radians. Give it in degrees.")
def angle_in_radians(X, y, X_far, y_far):
    angle, before, after = outlier_effect(X, y, X_far, y_far)
    return np.radians(angle), before, after


@mistake("outlier_effect", "Your angle never exceeds 90 degrees. Keep the cosine's sign: w can turn right round.")
def angle_folded(X, y, X_far, y_far):
    angle, before, after = outlier_effect(X, y, X_far, y_far)
    return min(angle, 180 - angle), before, after


@mistake("outlier_effect", "Your angle includes the biases. They shift a boundary but do not turn it: use w alone.")
def angle_includes_bias(X, y, X_far, y_far):
    u = np.append(*two_class_boundary(X, y))
    v = np.append(*two_class_boundary(np.vstack([X, X_far]), np.append(y, y_far)))
    _, before, after = outlier_effect(X, y, X_far, y_far)
    return np.degrees(np.arccos(u @ v / np.sqrt((u @ u) * (v @ v)))), before, after


@mistake("outlier_effect", "You return the share of examples that are wrong. Return how many there are.")
def error_rates(X, y, X_far, y_far):
    angle, before, after = outlier_effect(X, y, X_far, y_far)
    return angle, before / len(X), after / len(X)


@mistake("outlier_effect", "You count the examples that each fit gets right. Count those that it gets wrong.")
def counts_correct(X, y, X_far, y_far):
    angle, before, after = outlier_effect(X, y, X_far, y_far)
    return angle, len(X) - before, len(X) - after


@mistake("outlier_effect", "wrong_after includes outliers. Fit with them, but count on the ordinary examples only.")
def counts_outliers_too(X, y, X_far, y_far):
    angle, before, after = outlier_effect(X, y, X_far, y_far)
    v, v0 = two_class_boundary(np.vstack([X, X_far]), np.append(y, y_far))
    return angle, before, after + np.sum((X_far @ v + v0 > 0) != y_far)
