"""Linear discriminants: a model-written solution, made from the handout alone."""

import itertools
import math

import numpy as np


def discriminant(X, w, w0):
    return X @ w + w0


def signed_distance(X, w, w0):
    return discriminant(X, w, w0) / np.linalg.norm(w)


def project(X, w, w0):
    normal = w / np.linalg.norm(w)
    return X - np.outer(signed_distance(X, w, w0), normal)


def one_of_k(y, K):
    T = np.zeros((len(y), K))
    T[np.arange(len(y)), y] = 1
    return T


def add_constant(X):
    return np.hstack([np.ones((len(X), 1)), X])


def fit_least_squares(Phi, T):
    return np.linalg.pinv(Phi) @ T


def classify(Phi, W):
    return np.argmax(Phi @ W, axis=1)


def two_class_boundary(X, y):
    W = fit_least_squares(add_constant(X), one_of_k(y, 2))
    diff = W[:, 1] - W[:, 0]
    return diff[1:], diff[0]


def outlier_effect(X, y, X_far, y_far):
    X_all, y_all = np.vstack([X, X_far]), np.concatenate([y, y_far])
    w, w0 = two_class_boundary(X, y)
    v, v0 = two_class_boundary(X_all, y_all)
    cos = w @ v / (np.linalg.norm(w) * np.linalg.norm(v))
    angle = np.degrees(np.arccos(np.clip(cos, -1, 1)))
    before = np.sum((discriminant(X, w, w0) > 0) != y)
    after = np.sum((discriminant(X, v, v0) > 0) != y)
    return angle, before, after


def polynomial_basis(X, degree):
    columns = [np.ones(len(X))]
    for p in range(1, degree + 1):
        for combo in itertools.combinations_with_replacement(range(X.shape[1]), p):
            columns.append(X[:, list(combo)].prod(axis=1))
    return np.column_stack(columns)


def gaussian_basis(X, centres, width):
    d2 = ((X[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
    return add_constant(np.exp(-d2 / (2 * width**2)))


def basis_counts(D, degree, per_axis):
    return math.comb(D + degree, degree), per_axis**D + 1


def squared_error(w, Phi, t):
    residual = Phi @ w - t
    return 0.5 * np.sum(residual**2), Phi.T @ residual


def batch_descent(w, Phi, t, epochs, lr):
    errors = []
    for _ in range(epochs):
        error, grad = squared_error(w, Phi, t)
        w = w - lr * grad
        errors.append(squared_error(w, Phi, t)[0])
    return w, np.array(errors)


def sequential_descent(w, Phi, t, orders, lr):
    history = []
    for order in orders:
        for n in order:
            w = w - lr * (Phi[n] @ w - t[n]) * Phi[n]
        history.append(squared_error(w, Phi, t)[0])
    return w, np.array(history)


def rate_limit(Phi):
    return 2 / np.linalg.eigvalsh(Phi.T @ Phi).max()


def activate(a, kind):
    if kind == "identity":
        return a.copy(), np.ones_like(a)
    if kind == "sigmoid":
        z = 1 / (1 + np.exp(-a))
        return z, z * (1 - z)
    return np.sign(a), np.zeros_like(a)


def train_unit(w, Phi, t, orders, lr, kind):
    errors = []
    for order in orders:
        for n in order:
            z, slope = activate(np.array([Phi[n] @ w]), kind)
            w = w - lr * (z[0] - t[n]) * slope[0] * Phi[n]
        outputs = activate(Phi @ w, kind)[0]
        errors.append(0.5 * np.sum((outputs - t) ** 2))
    return w, np.array(errors)


def train_perceptron(w, Phi, t, orders):
    updates = []
    for order in orders:
        count = 0
        for n in order:
            if t[n] * (Phi[n] @ w) <= 0:
                w = w + t[n] * Phi[n]
                count += 1
        updates.append(count)
        if count == 0:
            break
    return w, updates


def fit_spirals(X, y, rng):
    # Ten centres an arm, evenly spread from the inside outwards.
    centres = []
    for k in range(3):
        arm = X[y == k]
        arm = arm[np.argsort(np.linalg.norm(arm, axis=1))]
        centres += [chunk.mean(axis=0) for chunk in np.array_split(arm, 10)]
    centres = np.array(centres)
    T = one_of_k(y, 3)

    def held_out_accuracy(s):
        Phi = gaussian_basis(X, centres, s)
        return np.mean(classify(Phi[450:], fit_least_squares(Phi[:450], T[:450])) == y[450:])

    width = max([0.2, 0.15, 0.25, 0.3, 0.1, 0.4], key=held_out_accuracy)
    W = fit_least_squares(gaussian_basis(X, centres, width), T)
    return centres, width, W
