from course_data import different_sizes, two_clouds
from discriminant_helpers import assert_like_reference, assert_same_effect
from gradescope_utils.autograder_utils.decorators import weight


@weight(1)
def test_boundary(student, reference, rng):
    """two_class_boundary on other data"""
    [D] = different_sizes(rng, 1)
    X, y = rng.normal(loc=1, size=(25, D)), rng.permutation(25) % 2
    assert_like_reference(student, reference, "two_class_boundary", X, y)


@weight(2)
def test_effect(student, reference, rng):
    """outlier_effect on other clouds"""
    N = int(rng.integers(150, 250))
    X, y = two_clouds(rng, N, outliers=int(rng.integers(30, 60)))
    X += rng.normal(size=2)
    assert_same_effect(student, reference, X[:N], y[:N], X[N:], y[N:])
