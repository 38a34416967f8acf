import numpy as np
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_gradient, assert_unchanged

# Entries of any shape are treated alike, so each function meets a matrix, a vector and a 3-D array.
SHAPES = [(3, 5), (4,), (2, 3, 4)]


@weight(2)
def test_values(student, reference, rng):
    """sigmoid on arrays of several shapes"""
    for shape in SHAPES:
        a = rng.normal(scale=2, size=shape)
        expected = reference.sigmoid(a)
        assert_close(assert_unchanged(student.sigmoid, a), expected)


@weight(1)
def test_extreme_inputs(student, reference):
    """sigmoid on entries up to ±1000"""
    # The middle values catch clipping that is tight enough to change the answer.
    a = np.array([[-1000.0, -750.0, -40.0, -18.0, -12.0], [0.0, 12.0, 40.0, 750.0, 1000.0]])
    expected = reference.sigmoid(a)
    assert_close(student.sigmoid(a), expected, atol=1e-8)  # lets a harmless clip at ±20 pass


@weight(2)
def test_backward(student, reference, rng):
    """sigmoid_backward on arrays of several shapes"""
    for shape in SHAPES:
        grad_z, z = rng.normal(size=shape), rng.uniform(0.05, 0.95, size=shape)
        expected = reference.sigmoid_backward(grad_z, z)
        assert_close(assert_unchanged(student.sigmoid_backward, grad_z, z), expected, name="grad_a")


@weight(1)
def test_finite_differences(student, reference, rng):
    """sigmoid_backward agrees with finite differences of the sigmoid"""
    a = rng.normal(size=(3, 5))
    z = reference.sigmoid(a)
    assert_gradient(reference.sigmoid, {"a": a}, lambda grad_z: student.sigmoid_backward(grad_z, z.copy()))
