"""The valley, and the shifted digits."""

import numpy as np

CURVATURES = np.array([1.0, 100.0])
DIGIT_SIDE, PAGE_SIDE = 8, 12


def valley_gradient(w):
    """The gradient of (w[0]**2 + 100 * w[1]**2) / 2."""
    return CURVATURES * w


def shift_digits(X, rng):
    """Put each 8 by 8 digit of X, (N, 64), at a random place on a blank page. Returns (N, 1, 12, 12)."""
    pages = np.zeros((len(X), 1, PAGE_SIDE, PAGE_SIDE))
    corners = rng.integers(0, PAGE_SIDE - DIGIT_SIDE + 1, size=(len(X), 2))
    for page, digit, (top, left) in zip(pages, X, corners):
        page[0, top : top + DIGIT_SIDE, left : left + DIGIT_SIDE] = digit.reshape(DIGIT_SIDE, DIGIT_SIDE)
    return pages
