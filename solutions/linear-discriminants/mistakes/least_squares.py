"""Known mistakes in the question `least_squares`, model-written from general knowledge of such courses."""

import numpy as np
from linear_discriminants import add_constant, classify, fit_least_squares, one_of_k

from autograder import mistake


@mistake("one_of_k", "T's width comes from the largest label. Some classes may not appear, so take it from K.")
def width_from_labels(y, K):
    return np.eye(y.max() + 1)[y]


@mistake("one_of_k", "Each 1 is a column too far left, and label 0 wraps round to the end. Labels count from 0.")
def labels_from_one(y, K):
    return np.eye(K)[y - 1]


@mistake("one_of_k", "Every row has a 1 for every label that appears. Pair each row with its own label when you index.")
def whole_columns_set(y, K):
    T = np.zeros((len(y), K))
    T[:, y] = 1
    return T


@mistake("one_of_k", "The other classes' targets are -1. In 1-of-K coding they are 0.")
def plus_or_minus_targets(y, K):
    return 2 * one_of_k(y, K) - 1


@mistake("add_constant", "The ones are in the last column. They go first, so that the first weight is the bias.")
def constant_last(X):
    return np.column_stack([X, np.ones(len(X))])


@mistake("add_constant", "The new column holds zeros, so its weight could never act as a bias. It should hold ones.")
def constant_is_zero(X):
    return np.column_stack([np.zeros(len(X)), X])


@mistake(
    "fit_least_squares",
    "You invert or solve with a matrix that is singular when Phi's columns depend on each other. The pseudo-inverse "
    "exists even then.",
)
def inverts_normal_equations(Phi, T):
    return np.linalg.inv(Phi.T @ Phi) @ Phi.T @ T


@mistake("fit_least_squares", "W has a row too many. Phi already has any constant that it needs: use it as it is.")
def adds_another_constant(Phi, T):
    return fit_least_squares(add_constant(Phi), T)


@mistake("fit_least_squares", "W has a row for each class. Weights are (inputs, outputs): a class is a column.")
def weights_transposed(Phi, T):
    return fit_least_squares(Phi, T).T


@mistake("fit_least_squares", "W is the right-hand side of the normal equations. They still have to be solved.")
def transpose_for_pseudo_inverse(Phi, T):
    return Phi.T @ T


@mistake("classify", "You find the best example for each class. Find the best class for each example: check the axis.")
def argmax_over_examples(Phi, W):
    return (Phi @ W).argmax(axis=0)


@mistake("classify", "You return the highest score itself. The label is its position in the row.")
def returns_best_score(Phi, W):
    return (Phi @ W).max(axis=1)


@mistake("classify", "You choose the class with the lowest score. The true class was trained to score highest.")
def lowest_score_wins(Phi, W):
    return (Phi @ W).argmin(axis=1)


@mistake("classify", "In a tie you choose the highest class number. It should be the lowest.")
def tie_goes_to_last(Phi, W):
    return W.shape[1] - 1 - classify(Phi, W[:, ::-1])


@mistake("classify", "You go wrong when every score is negative. Does your search for the best score start from zero?")
def best_score_starts_at_zero(Phi, W):
    return np.maximum(Phi @ W, 0).argmax(axis=1)
