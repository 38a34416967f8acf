"""Data that the assignments share. A relative path starts from this file's folder, wherever Python was started."""

from pathlib import Path

import numpy as np

HANDOUT = Path(__file__).parent
DIGIT_CLASSES = 10
FULL_INK = 16


def load_digits(path="data/digits.csv"):
    """Read 8x8 images of handwritten digits.

    Returns:
        X: (N, 64) pixels in [0, 1], an image a row.
        y: (N,) integer labels, 0 to 9.
    """
    table = np.loadtxt(HANDOUT / path, delimiter=",", skiprows=1, dtype=np.int64)
    return table[:, 1:] / FULL_INK, table[:, 0]


def shuffle_pixels_and_classes(rng, *datasets):
    """Reorder the pixel columns and renumber the classes, in the same way for each (X, y) of digits given."""
    columns = rng.permutation(datasets[0][0].shape[1])
    classes = rng.permutation(DIGIT_CLASSES)
    return [(np.take(X, columns, axis=1), classes[y]) for X, y in datasets]


def redesign_three_digits(rng, *datasets):
    """Replace every image of three random classes by a newly made-up symbol, alike in each (X, y) of digits given.

    A symbol has about as much ink as a digit, and is easier to learn, but no network has met it before.

    Returns:
        datasets: a list of (X, y).
        classes: (3,) the labels that now stand for symbols.
    """
    classes = rng.permutation(DIGIT_CLASSES)[:3]
    ink = np.repeat([0.0, 0.9], [40, 24])
    symbols = np.array([rng.permutation(ink) for _ in range(DIGIT_CLASSES)])
    redesigned = []
    for X, y in datasets:
        pressure = rng.uniform(0.6, 1.4, size=X.shape)
        images = np.round(FULL_INK * np.minimum(symbols[y] * pressure, 1)) / FULL_INK
        redesigned.append((np.where(np.isin(y, classes)[:, None], images, X), y))
    return redesigned, classes


def load_table(path):
    """Read a CSV file that has a header line, an example a row and the label in its last column.

    Returns:
        X: (N, D) features.
        y: (N,) labels: integers if all of them are whole numbers, else floats.
    """
    table = np.loadtxt(HANDOUT / path, delimiter=",", skiprows=1, ndmin=2)
    X, y = table[:, :-1], table[:, -1]
    return X, y.astype(np.int64) if np.all(y == np.round(y)) else y


def two_clouds(rng, n, outliers=0):
    """Draw n points in the plane: class 0 around (-1, 1) and class 1 around (1, -1), which a line nearly separates.

    After them come `outliers` more points of class 1, around (9, -5): far from the line, on its correct side.

    Returns:
        X: (n + outliers, 2) points. X[:n] alternates between the classes and does not depend on `outliers`.
        y: (n + outliers,) labels, 0 or 1.
    """
    y = np.arange(n) % 2
    centres = np.array([[-1.0, 1.0], [1.0, -1.0]])
    clouds = centres[y] + rng.normal(scale=0.7, size=(n, 2))
    far_away = np.array([9.0, -5.0]) + rng.normal(scale=0.7, size=(outliers, 2))
    return np.vstack([clouds, far_away]), np.concatenate([y, np.ones(outliers, dtype=y.dtype)])


def random_orders(rng, epochs, N):
    """An (epochs, N) array with one order of the N examples a row."""
    return np.array([rng.permutation(N) for _ in range(epochs)])


def different_sizes(rng, count, smallest=3, largest=9):
    """Sizes for test inputs, no two alike, so that a transpose or a wrong axis shows."""
    return [int(size) + smallest for size in rng.permutation(largest - smallest + 1)[:count]]


def param_shapes(D, M, K):
    """Of a network with D inputs, M hidden units and K classes."""
    return {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}


def random_params(rng, D, M, K):
    """Parameters with non-zero biases, so that a forgotten bias shows."""
    return {name: rng.normal(size=shape) for name, shape in param_shapes(D, M, K).items()}


def random_problem(rng, N, D, M, K):
    """Return params, X and y."""
    return random_params(rng, D, M, K), rng.normal(size=(N, D)), rng.integers(0, K, size=N)
