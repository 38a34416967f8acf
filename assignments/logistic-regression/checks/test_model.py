import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from logistic_helpers import assert_agrees, extreme_problem, on_copies, random_problem

from autograder import assert_close, assert_gradient


@weight(1)
def test_add_constant(student, reference, rng):
    """add_constant puts a column of ones first"""
    for shape in ((5, 3), (1, 2), (4, 1)):
        assert_agrees(student, reference, "add_constant", rng.normal(size=shape))


@weight(1)
def test_predict(student, reference, rng):
    """predict picks the more probable class, and class 1 on the boundary"""
    w, Phi, _ = random_problem(rng, N=40, M=3)
    assert_agrees(student, reference, "predict", 2 * w, Phi)
    assert_agrees(student, reference, "predict", np.array([-2.0, 1.0]), np.array([[1.0, 2.0]]))


@weight(2)
def test_cross_entropy(student, reference, rng):
    """cross_entropy gives the summed error"""
    for N in (7, 1):
        assert_agrees(student, reference, "cross_entropy", *random_problem(rng, N, M=3))


@weight(2)
def test_gradient(student, reference, rng):
    """gradient gives the summed gradient"""
    for N in (7, 1):
        assert_agrees(student, reference, "gradient", *random_problem(rng, N, M=3))


@weight(1)
def test_finite_differences(student, reference, rng):
    """gradient agrees with finite differences of the true cross-entropy"""
    # More weights than examples, unlike above: a loop over the wrong size can pass one way round.
    w, Phi, t = random_problem(rng, N=3, M=5)
    g = on_copies(student.gradient, w, Phi, t)
    assert_gradient(lambda w: reference.cross_entropy(w, Phi, t), {"w": w}, g)


@weight(2)
def test_extreme_scores(student, reference):
    """cross_entropy and gradient on scores up to ±1000"""
    # Any cap on the error makes this rise zero, so every epsilon fails alike and can be given the same hint.
    near, far = (student.cross_entropy(*extreme_problem(size, size)) for size in (800.0, 1000.0))
    with np.errstate(invalid="ignore"):
        rise = np.subtract(far, near)
    assert_close(rise, 400.0, name="the rise in the error as two wrong scores grow from 800 to 1000")
    for function in ("cross_entropy", "gradient"):
        assert_agrees(student, reference, function, *extreme_problem(1000.0, 750.0))
