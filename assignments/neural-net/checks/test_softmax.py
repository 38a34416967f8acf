import numpy as np
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_gradient, assert_unchanged, unpack

# The rows lie far apart, so that no single shift suits them all.
EXTREME_SCORES = [[1000.0, 999.0, -1000.0], [-1000.0, -998.0, -999.0], [0.0, 1.0, 2.0], [-1000.0, 1000.0, 0.0]]


def ordinary_batch(rng):
    """Six examples of four classes. Labels repeat, and the last class is missing, as it may be from any batch."""
    return rng.uniform(-1, 1, size=(6, 4)), np.array([2, 0, 1, 2, 2, 0])


def loss_of(code, scores, y):
    return unpack(code.softmax_cross_entropy(scores, y), "loss", "grad_scores")[0]


@weight(2)
def test_probabilities(student, reference, rng):
    """softmax turns each row into probabilities"""
    for N in (6, 1):
        scores = rng.normal(size=(N, 4))
        expected = reference.softmax(scores)
        assert_close(assert_unchanged(student.softmax, scores), expected)


@weight(1)
def test_extreme_probabilities(student, reference):
    """softmax on scores up to ±1000"""
    scores = np.array(EXTREME_SCORES)
    expected = reference.softmax(scores)
    assert_close(student.softmax(scores), expected)


@weight(2)
def test_loss(student, reference, rng):
    """softmax_cross_entropy gives the mean loss"""
    scores, y = ordinary_batch(rng)
    expected, _ = reference.softmax_cross_entropy(scores, y)
    assert_close(loss_of(student, scores, y), expected, name="loss")


@weight(2)
def test_gradient(student, reference, rng):
    """softmax_cross_entropy gives the gradient of the mean loss"""
    scores, y = ordinary_batch(rng)
    _, expected = reference.softmax_cross_entropy(scores, y)
    _, grad_scores = unpack(assert_unchanged(student.softmax_cross_entropy, scores, y), "loss", "grad_scores")
    assert_close(grad_scores, expected, name="grad_scores")


@weight(1)
def test_finite_differences(student, reference, rng):
    """grad_scores agrees with finite differences of the true loss"""
    scores, y = rng.uniform(-1, 1, size=(3, 5)), np.array([4, 0, 3])
    _, grad_scores = unpack(student.softmax_cross_entropy(scores.copy(), y.copy()), "loss", "grad_scores")
    assert_gradient(lambda scores: loss_of(reference, scores, y), {"scores": scores}, grad_scores)


@weight(2)
def test_extreme_loss(student, reference):
    """softmax_cross_entropy on scores up to ±1000"""
    # Any cap on the loss makes this rise zero, so every epsilon fails alike and can be given the same hint.
    near, far = (loss_of(student, np.array([[size, -size, 0.0]]), np.array([1])) for size in (500.0, 1000.0))
    with np.errstate(invalid="ignore"):
        rise = np.subtract(far, near)
    assert_close(rise, 1000.0, name="the rise in the loss as the true class falls from 1000 to 2000 behind")

    scores, y = np.array(EXTREME_SCORES), np.array([1, 0, 2, 0])
    expected = reference.softmax_cross_entropy(scores, y)
    assert_close(student.softmax_cross_entropy(scores, y), expected)
