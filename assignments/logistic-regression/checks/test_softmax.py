import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from logistic_helpers import assert_agrees, extreme_softmax_problem, on_copies, random_softmax_problem

from autograder import assert_close, assert_gradient

# No two sizes are alike, so that a transpose or a wrong axis cannot pass.
M, K = 3, 4


@weight(1)
def test_probabilities(student, reference, rng):
    """softmax turns each row into probabilities"""
    for N in (6, 1):
        assert_agrees(student, reference, "softmax", rng.normal(size=(N, K)))


@weight(2)
def test_error(student, reference, rng):
    """softmax_error gives the summed error"""
    for N in (6, 1):
        assert_agrees(student, reference, "softmax_error", *random_softmax_problem(rng, N, M, K))


@weight(2)
def test_gradient(student, reference, rng):
    """softmax_gradient gives the summed gradient"""
    for N in (6, 1):
        assert_agrees(student, reference, "softmax_gradient", *random_softmax_problem(rng, N, M, K))


@weight(1)
def test_finite_differences(student, reference, rng):
    """softmax_gradient agrees with finite differences of the true error"""
    W, Phi, _ = random_softmax_problem(rng, N=4, M=5, K=3)
    labels = np.array([2, 0, 2, 1])
    G = on_copies(student.softmax_gradient, W, Phi, labels)
    assert_gradient(lambda W: reference.softmax_error(W, Phi, labels), {"W": W}, G)


@weight(2)
def test_extreme_scores(student, reference):
    """softmax, its error and its gradient on scores up to ±1000"""
    W, Phi, labels = extreme_softmax_problem(1000.0)
    assert_agrees(student, reference, "softmax", Phi @ W)
    # Any cap on the error makes this rise zero, so every epsilon fails alike and can be given the same hint.
    near, far = (student.softmax_error(np.array([[a, -a]]), np.ones((1, 1)), np.array([1])) for a in (500.0, 1000.0))
    with np.errstate(invalid="ignore"):
        rise = np.subtract(far, near)
    assert_close(rise, 1000.0, name="the rise in the error as the true class falls from 1000 to 2000 behind")
    for function in ("softmax_error", "softmax_gradient"):
        assert_agrees(student, reference, function, W, Phi, labels)


@weight(2)
def test_chord_gaps(student, reference, rng):
    """chord_gaps finds that the chord never lies below the error"""
    W_a, Phi, labels = random_softmax_problem(rng, 6, M, K)
    fractions = np.array([0.0, 0.1, 0.5, 0.7, 1.0])
    assert_agrees(student, reference, "chord_gaps", W_a, rng.normal(size=(M, K)), Phi, labels, fractions)
