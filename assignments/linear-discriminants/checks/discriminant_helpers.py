"""Inputs and assertions that several of this assignment's checks share."""

import numpy as np
from course_data import load_table
from spiral_data import three_spirals

from autograder import assert_accuracy, assert_at_most, assert_close, assert_curve, assert_unchanged, require, unpack

SPIRALS_TARGET = 0.95
MOST_CENTRES = 30


def random_regression(rng, N, M):
    """Return w, Phi and t. The weights are not zero and no column is constant, so that assuming either shows."""
    return rng.normal(size=M), rng.normal(size=(N, M)), rng.normal(size=N)


def small_integers(rng, *shape):
    """Floats on which sums and products are exact, so that ties and dependent columns are exact too."""
    return rng.integers(-3, 4, size=shape).astype(float)


def iris(data):
    return load_table(data("iris.csv"))


def assert_like_reference(student, reference, function, *arguments):
    """The student's function returns what the reference's does, and leaves its arguments alone."""
    __tracebackhide__ = True
    expected = getattr(reference, function)(*arguments)
    assert_close(assert_unchanged(getattr(student, function), *arguments), expected)


def assert_same_effect(student, reference, *arguments):
    __tracebackhide__ = True
    names = "angle", "wrong_before", "wrong_after"
    expected = reference.outlier_effect(*arguments)
    result = assert_unchanged(student.outlier_effect, *arguments)
    result = result.tolist() if isinstance(result, np.ndarray) else result  # three numbers may come as one array
    for name, found, wanted in zip(names, unpack(result, *names), expected):
        assert_close(found, wanted, name=name)


def train_both(student, reference, function, w, *arguments, record="errors"):
    """Return the student's weights and record of training, then the reference's. Only `w` may be changed."""
    __tracebackhide__ = True
    expected = getattr(reference, function)(w.copy(), *arguments)
    result = assert_unchanged(getattr(student, function), w.copy(), *arguments, allow=(0,))
    return *unpack(result, "w", record), *expected


def assert_trains_alike(student, reference, function, *arguments):
    __tracebackhide__ = True
    w, errors, expected_w, expected_errors = train_both(student, reference, function, *arguments)
    assert_close(w, expected_w, name="w")
    assert_curve(errors, expected_errors, name="The error curve")


def assert_same_perceptron(student, reference, *arguments):
    __tracebackhide__ = True
    w, updates, expected_w, expected = train_both(student, reference, "train_perceptron", *arguments, record="updates")
    assert_close(w, expected_w, name="w")
    assert_close(updates, expected, name="updates")


def assert_same_polynomials(student, reference, X, degree):
    """The columns agree in some order, and the constant is first. The first row must tell the columns apart."""
    __tracebackhide__ = True
    expected = reference.polynomial_basis(X, degree)
    Phi = assert_unchanged(student.polynomial_basis, X, degree)
    assert_close(_sort_columns(Phi), _sort_columns(expected), name="Phi, with its columns sorted by their top entry,")
    require(np.allclose(np.asarray(Phi)[:, 0], 1), "Phi has the right columns, but the constant is not the first.")


def _sort_columns(Phi):
    table = np.asarray(Phi)
    return table[:, np.argsort(table[0])] if table.ndim == 2 and table.size else Phi


def assert_fits_spirals(student, classifier, rng, turns=1.0):
    """Fit on 600 points and test on 1,500 more, with the `gaussian_basis` and `classify` of `classifier`."""
    __tracebackhide__ = True
    X, y = three_spirals(rng, 2100, turns)
    result = assert_unchanged(student.fit_spirals, X[:600].copy(), y[:600].copy(), rng)
    centres, width, W = (np.asarray(part, dtype=float) for part in unpack(result, "centres", "width", "W"))
    require(centres.shape[1:] == (2,), f"centres has shape {centres.shape}; expected (C, 2), a centre a row.")
    assert_at_most(len(centres), MOST_CENTRES, name="the number of centres")
    require(width.ndim == 0 and width > 0, "width should be one positive number.")
    require(W.shape == (1 + len(centres), 3), f"W has shape {W.shape}; expected {(1 + len(centres), 3)}.")
    assert_accuracy(
        classifier.classify(classifier.gaussian_basis(X[600:], centres, float(width)), W), y[600:], SPIRALS_TARGET
    )
