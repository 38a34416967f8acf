import numpy as np
from course_data import two_clouds
from discriminant_helpers import assert_like_reference, assert_same_effect
from gradescope_utils.autograder_utils.decorators import weight


@weight(2)
def test_boundary(student, reference, rng):
    """two_class_boundary gives w and w0"""
    X, y = rng.normal(loc=1, size=(11, 3)), np.array([0, 1, 1, 0, 1, 1, 1, 0, 1, 0, 1])
    assert_like_reference(student, reference, "two_class_boundary", X, y)


@weight(3)
def test_effect(student, reference, rng):
    """outlier_effect measures what far points do, on the correct side and then mislabelled"""
    X, y = two_clouds(rng, 200, outliers=60)
    X += [2, -1]  # off centre, so that the bias matters
    assert_same_effect(student, reference, X[:200], y[:200], X[200:], y[200:])
    # Most of these are mislabelled, which turns w by more than a right angle. The rest end up misclassified, and
    # must not be counted. The third input shows code that assumes two.
    y[205:] = 0
    X = np.column_stack([X, rng.normal(size=260)])
    assert_same_effect(student, reference, X[:30], y[:30], X[200:], y[200:])
