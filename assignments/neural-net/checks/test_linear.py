import pytest
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_gradient, assert_unchanged

# No two sizes are alike, so that a transpose or a wrong axis cannot pass.
D, M = 3, 5
batch_sizes = pytest.mark.parametrize("N", [4, 1], ids=["4 examples", "1 example"])


@weight(3)
@batch_sizes
def test_values(student, reference, rng, N):
    """linear gives weighted sums plus biases"""
    X, W, b = rng.normal(size=(N, D)), rng.normal(size=(D, M)), rng.normal(size=M)
    expected = reference.linear(X, W, b)
    assert_close(assert_unchanged(student.linear, X, W, b), expected)


@weight(4)
@batch_sizes
def test_backward(student, reference, rng, N):
    """linear_backward gives grad_X, grad_W and grad_b"""
    grad_out, X, W = rng.normal(size=(N, M)), rng.normal(size=(N, D)), rng.normal(size=(D, M))
    expected = reference.linear_backward(grad_out, X, W)
    assert_close(assert_unchanged(student.linear_backward, grad_out, X, W), expected)


@weight(2)
def test_finite_differences(student, reference, rng):
    """linear_backward agrees with finite differences of the layer"""
    # More inputs than outputs, unlike above: a loop over the wrong size can pass one way round.
    X, W, b = rng.normal(size=(4, 6)), rng.normal(size=(6, 2)), rng.normal(size=2)
    assert_close(student.linear(X.copy(), W.copy(), b.copy()), reference.linear(X, W, b))
    assert_gradient(
        reference.linear, {"X": X, "W": W, "b": b}, lambda grad_out: student.linear_backward(grad_out, X, W)
    )
