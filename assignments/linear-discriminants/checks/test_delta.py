import numpy as np
from course_data import random_orders
from discriminant_helpers import assert_like_reference, assert_trains_alike, iris, random_regression, train_both
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_curve, assert_gradient, unpack

N, M = 7, 3


@weight(1.5)
def test_error(student, reference, rng):
    """squared_error gives the error and its gradient"""
    for size in (N, 1):
        assert_like_reference(student, reference, "squared_error", *random_regression(rng, size, M))


@weight(0.5)
def test_finite_differences(student, reference, rng):
    """The gradient agrees with finite differences of the true error"""
    w, Phi, t = random_regression(rng, 4, 6)
    _, grad = unpack(student.squared_error(w.copy(), Phi.copy(), t.copy()), "error", "grad")
    assert_gradient(lambda w: reference.squared_error(w, Phi, t)[0], {"w": w}, grad)


@weight(3)
def test_batch(student, reference, rng):
    """batch_descent gives the right weights and errors"""
    arguments = *random_regression(rng, N, M), 5, 0.04
    assert_trains_alike(student, reference, "batch_descent", *arguments)


@weight(3)
def test_sequential(student, reference, rng):
    """sequential_descent gives the right weights and errors"""
    arguments = *random_regression(rng, N, M), random_orders(rng, 5, N), 0.04
    assert_trains_alike(student, reference, "sequential_descent", *arguments)


@weight(1)
def test_rate_limit(student, reference, rng):
    """rate_limit finds the rate at which batch descent stops converging"""
    for shape in [(N, M), (8, 5), (1, 4)]:
        assert_like_reference(student, reference, "rate_limit", rng.normal(size=shape))


@weight(1)
def test_race(student, reference, rng, data):
    """On the irises, a rate at which batch descent diverges is fine for sequential descent"""
    X, _ = iris(data)
    start = np.zeros(4), reference.add_constant(X[:, :3]), X[:, 3]
    # The limit for this design matrix is 0.00022.
    for function, schedule in [("batch_descent", 8), ("sequential_descent", random_orders(rng, 8, len(X)))]:
        _, errors, _, expected = train_both(student, reference, function, *start, schedule, 0.00025)
        assert_curve(errors, expected, name=f"The error curve of {function}")
